package dev.dataflow.runtime.internal.service;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Result;
import dev.dataflow.RowChange;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.internal.PlainJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's changes as a file: JSON as the commands print it, and any other format with a column for each value, such as {@code after.price}. */
final class ChangeFile {
    private static final List<String> FIRST = List.of("kind", "table");
    private static final List<String> LAST = List.of("line", "source");

    private ChangeFile() {}

    static long write(Supplier<Reader<RowChange>> changes, Path to) {
        if (Formats.of(to.toString(), null).names().stream().anyMatch(name -> name.contains("json"))) {
            return run(DataflowBuilder.from(changes.get())
                    .step(change -> JobJson.of(change))
                    .writer(Formats.write(to)));
        }
        List<String> names = columnsOf(changes.get());
        Header header = Header.of(names);
        return run(DataflowBuilder.from(changes.get())
                .step(change ->
                        header.row(names.stream().map(cellsOf(change)::get).toArray()))
                .writer(Formats.write(to, WriteOptions.defaults().withHeaders(names.toArray(String[]::new)))));
    }

    private static long run(DataflowBuilder<?> export) {
        Result result = export.build().run();
        if (result.rejected() > 0) {
            throw new DataflowException(
                    "The file lacks %d of the changes, which its format cannot hold. Write .jsonl instead. The first: %s"
                            .formatted(
                                    result.rejected(),
                                    result.rejections().get(0).reason()));
        }
        return result.written();
    }

    /** Changes differ in their columns, and there may be too many to hold. */
    private static List<String> columnsOf(Reader<RowChange> changes) {
        Set<String> keys = new LinkedHashSet<>();
        Set<String> columns = new LinkedHashSet<>();
        DataflowBuilder.from(changes)
                .writer((RowChange change) -> {
                    keys.addAll(change.key().keySet());
                    Stream.of(change.after(), change.before())
                            .filter(Objects::nonNull)
                            .forEach(values -> columns.addAll(values.keySet()));
                })
                .build()
                .run();
        List<String> names = new ArrayList<>(FIRST);
        keys.forEach(key -> names.add("key." + key));
        columns.forEach(column -> names.addAll(List.of("before." + column, "after." + column)));
        names.addAll(LAST);
        return names;
    }

    private static Map<String, @Nullable Object> cellsOf(RowChange change) {
        Map<String, @Nullable Object> cells = new HashMap<>();
        JobJson.of(change).forEach((member, value) -> {
            if (value instanceof Map<?, ?> row) {
                row.forEach((column, cell) ->
                        cells.put(member + "." + column, cell instanceof List<?> ? PlainJson.write(cell) : cell));
            } else {
                cells.put(member, value);
            }
        });
        return cells;
    }
}
