package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link RowLayout} for each header that is written to one table. Those with the same columns share a loader,
 * and so are written together.
 */
final class RowLayouts {
    private static final int MOST_CACHED = 256;

    private final JdbcDialect dialect;
    private final TableOptions options;
    private final @Nullable RunContext context;
    private final Map<List<TableColumn>, RowLoader> loaders = new HashMap<>();

    RowLayouts(JdbcDialect dialect, TableOptions options, @Nullable RunContext context) {
        this.dialect = dialect;
        this.options = options;
        this.context = context;
    }

    /** @param sources for each of the load's columns, its place in the header */
    RowLayout of(LoadPlan load, Header header, List<Integer> sources) {
        List<ColumnConverter> values = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            TableColumn column = load.columns().get(i);
            int source = sources.get(i);
            values.add(new ColumnConverter(
                    dialect,
                    column,
                    load.key().contains(column),
                    type -> context == null
                            ? Values.converter(type, header.names().get(source))
                            : Values.converter(type, header, source, context, options.zone())));
        }
        if (loaders.size() == MOST_CACHED) {
            loaders.clear();
        }
        return new RowLayout(
                load,
                loaders.computeIfAbsent(load.columns(), columns -> dialect.loader(load)),
                sources,
                values,
                dialect);
    }
}
