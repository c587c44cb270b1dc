package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link RowLayout} for each header that is written to one table. Those with the same columns share a loader,
 * and so are written together.
 */
final class RowLayouts {
    private static final int MOST_CACHED = 256;

    private final TableOptions options;
    private final @Nullable RunContext context;
    private final Map<List<TableColumn>, RowLoader> loaders = new HashMap<>();

    RowLayouts(TableOptions options, @Nullable RunContext context) {

        this.options = options;
        this.context = context;
    }

    /** @param sources for each of the load's columns, its place in the header */
    RowLayout of(LoadPlan load, Header header, List<Integer> sources) {
        List<ColumnConverter> values = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            TableColumn column = load.columns().get(i);
            int source = sources.get(i);
            Function<Class<?>, Converter<?>> converters = type -> context == null
                    ? Values.converter(type, header.names().get(source))
                    : Values.converter(type, header, source, context, options.zone());
            values.add(new ColumnConverter(
                    load.dialect().types(), column, load.key().contains(column), converters));
        }
        if (loaders.size() == MOST_CACHED) {
            loaders.clear();
        }
        RowLoader loader = loaders.computeIfAbsent(
                load.columns(), columns -> load.dialect().loader(load));
        return new RowLayout(load, loader, sources, values);
    }
}
