package dev.dataflow.jdbc;

import dev.dataflow.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that is prepared for the rows of one header. */
final class Layout {
    private final Load load;
    private final Loader loader;
    private final int[] sources;
    private final ColumnValue[] values;

    Layout(Load load, Loader loader, List<Integer> sources, List<ColumnValue> values) {
        this.load = load;
        this.loader = loader;
        this.sources = sources.stream().mapToInt(Integer::intValue).toArray();
        this.values = values.toArray(ColumnValue[]::new);
    }

    Load load() {
        return load;
    }

    Loader loader() {
        return loader;
    }

    /** Whether null would be wrong for one of the row's gaps: it would clear a stored value, or displace a default. */
    boolean mustLeaveOutGaps(Row row) {
        boolean must = false;
        for (int i = 0; i < sources.length; i++) {
            if (!row.has(sources[i])) {
                Column column = load.columns().get(i);
                if (load.key().contains(column)) {
                    // The row is rejected for its empty key; without that column it might be matched by another key.
                    return false;
                }
                must |= column.fill() != Column.Fill.NOTHING
                        || !column.nullable()
                        || load.updated().contains(column);
            }
        }
        return must;
    }

    /** The row's values for the load's columns, as its loader wants them. */
    @Nullable
    Object[] type(Row row) {
        @Nullable Object[] typed = new Object[sources.length];
        for (int i = 0; i < typed.length; i++) {
            typed[i] = values[i].of(row.get(sources[i]));
        }
        return loader.pack(typed);
    }
}
