package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.job.internal.PlainJson;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code -o} flags, which set a type's options one at a time over those given as JSON. */
public final class OptionFlags {
    @Option(
            names = {"-o", "--option"},
            paramLabel = "KEY=VALUE",
            description = "One of the type's options; repeat it for more. A list is a,b and a member of a group is"
                    + " read.delimiter. type:list shows them.")
    private List<String> assignments = new ArrayList<>();

    public boolean isEmpty() {
        return assignments.isEmpty();
    }

    /** The options as JSON, with these flags applied. */
    public String over(@Nullable String json) {
        Map<String, @Nullable Object> options = PlainJson.readOptions(json == null ? "" : json);
        Set<String> keys = new HashSet<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            String key = parts[0].strip();
            if (parts.length < 2 || key.isEmpty()) {
                throw new UsageException("-o %s sets nothing. Write it as -o KEY=VALUE.".formatted(assignment));
            }
            if (!keys.add(key)) {
                throw new UsageException(
                        "The option '%1$s' is given twice. For a list, write -o %1$s=a,b.".formatted(key));
            }
            set(options, key, parts[1]);
        }
        return PlainJson.write(options);
    }

    private static void set(Map<String, @Nullable Object> options, String key, String value) {
        String[] path = key.split("\\.", 2);
        if (path.length == 1) {
            options.put(key, value);
            return;
        }
        Object present = options.get(path[0]);
        Map<String, @Nullable Object> group = present == null
                ? new LinkedHashMap<>()
                : PlainJson.readOptions(present instanceof String text ? text : PlainJson.write(present));
        set(group, path[1], value);
        options.put(path[0], group);
    }
}
