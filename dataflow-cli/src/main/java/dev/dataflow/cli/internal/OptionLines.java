package dev.dataflow.cli.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.job.internal.RegisteredType;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the file of {@code job:add --each}, which has the options of one job on each line. */
record OptionLines(Path file) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** The request once for each line that is not blank, with the line's options over its own. */
    List<JobRequest> requests(JobRequest shared, CommandSession session) {
        RegisteredType type = session.types().get(shared.type());
        try (BufferedReader lines =
                file.toString().equals("-") ? session.terminal().input() : Files.newBufferedReader(file)) {
            List<JobRequest> requests = new ArrayList<>();
            int number = 1;
            for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
                String json = line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
                if (!json.isBlank()) {
                    requests.add(shared.withOptions(checked(type, shared.options(), json, number)));
                }
            }
            return requests;
        } catch (NoSuchFileException e) {
            throw new UsageException("There is no file %s.".formatted(file.toAbsolutePath()), e);
        } catch (CharacterCodingException e) {
            throw new UsageException("%s is not UTF-8. Save it as UTF-8.".formatted(file), e);
        } catch (IOException e) {
            throw new DataflowException("Cannot read %s: %s".formatted(file, e.getMessage()), e);
        }
    }

    private String checked(RegisteredType type, String shared, String line, int number) {
        try {
            Map<String, @Nullable Object> options = PlainJson.readOptions(shared);
            overlay(options, PlainJson.readOptions(line));
            return type.canonical(PlainJson.write(options));
        } catch (UsageException e) {
            throw new UsageException("%s, line %d: %s No job was queued.".formatted(file, number, e.getMessage()), e);
        }
    }

    /** A line that sets one member of a group keeps the group's other members. */
    @SuppressWarnings("unchecked") // PlainJson reads every object as such a map.
    private static void overlay(Map<String, @Nullable Object> options, Map<String, @Nullable Object> changes) {
        changes.forEach((name, value) -> {
            if (value instanceof Map<?, ?> members && options.get(name) instanceof Map<?, ?> group) {
                overlay((Map<String, @Nullable Object>) group, (Map<String, @Nullable Object>) members);
            } else {
                options.put(name, value);
            }
        });
    }
}
