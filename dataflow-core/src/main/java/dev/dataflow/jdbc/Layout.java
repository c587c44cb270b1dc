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

    /** The row's values for the load's columns. */
    @Nullable
    Object[] type(Row row) {
        @Nullable Object[] typed = new Object[sources.length];
        for (int i = 0; i < typed.length; i++) {
            typed[i] = values[i].of(row.get(sources[i]));
        }
        return typed;
    }
}
