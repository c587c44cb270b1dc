package dev.dataflow.internal.group;

import dev.dataflow.Row;
import dev.dataflow.RunContext;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Says whether a row has the same cells in the key's columns as the row before, and so the same key without being converted. */
final class SameKeyCells implements Predicate<Row> {
    private final RunContext run;
    private @Nullable Row previous;
    private int[] columns = {};

    SameKeyCells(RunContext run) {
        this.run = run;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Equal headers of two files may differ in how they spell values.
    public boolean test(Row row) {
        Row before = previous;
        previous = row;
        if (before == null || before.header() != row.header()) {
            Optional<KeyColumns> known = run.settled(KeyColumns.DECISION);
            columns = known.map(KeyColumns::all).orElse(List.of()).stream()
                    .mapToInt(row.header()::indexOf)
                    .toArray();
            previous = known.isPresent() ? row : null;
            return false;
        }
        for (int column : columns) {
            if (column < 0 || !Objects.equals(row.get(column), before.get(column))) {
                return false;
            }
        }
        return columns.length > 0;
    }
}
