package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.GroupKey;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The key of a line by the names of its columns. */
public final class ColumnKey implements GroupKey<Object> {
    private static final long serialVersionUID = 1L;

    final List<String> names;
    private final ToRow rows = new ToRow();
    private @Nullable Header header;
    private int[] columns = {};

    public ColumnKey(List<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("A group needs a key. Name at least one column.");
        }
        this.names = List.copyOf(names);
    }

    /** Synchronized because a builder, and so this key, may serve several runs. */
    @SuppressWarnings("ReferenceEquality")
    @Override
    public synchronized @Nullable Object of(Object line) {
        Row row = rows.apply(line);
        if (row.header() != header) {
            columns = Names.match(names, row.header().names());
            header = row.header();
        }
        if (columns.length == 1) {
            return value(row, 0);
        }
        @Nullable Object[] values = new Object[columns.length];
        Arrays.setAll(values, part -> value(row, part));
        return Arrays.asList(values);
    }

    private @Nullable Object value(Row row, int part) {
        if (columns[part] >= 0) {
            return row.get(columns[part]);
        }
        if (row.header().isSparse()) {
            return null;
        }
        throw new DataflowException("There is no column '%s' to group by. %sThe columns are %s."
                .formatted(
                        names.get(part),
                        Names.hint(names.get(part), row.header().names()),
                        row.header()));
    }
}
