package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.load.GeneratedKeyLoader;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Names;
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
public final class RowLayouts {
    private static final int MOST_CACHED = 256;

    private final TableOptions options;
    private final @Nullable RunContext context;
    private final Map<List<TableColumn>, RowLoader> loaders = new HashMap<>();

    public RowLayouts(TableOptions options, @Nullable RunContext context) {

        this.options = options;
        this.context = context;
    }

    RowLayout of(LoadPlan load, Header header, ColumnMapping mapping) {
        List<ColumnConverter> values = new ArrayList<>();
        int early = load.columns().size() - mapping.supplied().late().size();
        for (int i = 0; i < early; i++) {
            TableColumn column = load.columns().get(i);
            int source = mapping.sources().get(i);
            values.add(converter(load.dialect(), column, load.key().contains(column), header, source));
        }
        if (loaders.size() == MOST_CACHED) {
            loaders.clear();
        }
        RowLoader loader = loaders.computeIfAbsent(load.columns(), columns -> loaderFor(load));
        return new RowLayout(load, loader, header, mapping, values);
    }

    /** @param source the index in the header of the value's column, or -1 if it has none */
    public ColumnConverter converter(
            JdbcDialect dialect, TableColumn column, boolean isKey, Header header, int source) {
        if (options.role() == TableOptions.Role.APPLYING && source >= 0) {
            return ColumnConverter.ofKept(dialect.types(), column);
        }
        String title = source < 0 ? column.name() : title(header, source);
        Function<Class<?>, Converter<?>> converters = type -> {
            if (context == null) {
                return Values.converter(type, title);
            }
            return Values.converter(
                    type, source < 0 ? Header.of(title) : header, Math.max(source, 0), context, options.zone());
        };
        // A rejection speaks of the column as the source does.
        return new ColumnConverter(
                dialect.types(),
                Names.key(title).equals(Names.key(column.name())) ? column : column.titled(title),
                isKey,
                converters);
    }

    private RowLoader loaderFor(LoadPlan load) {
        if (!options.role().writes()) {
            return (connection, rows, search) -> {
                throw new IllegalStateException("Gathered rows go to no table of the user's.");
            };
        }
        return options.referenced().isEmpty() || load.identity().isPresent()
                ? load.dialect().loader(load)
                : new GeneratedKeyLoader(load, ColumnMapping.named(options.referenced(), load.table()));
    }

    /** What a message should call a column of the source. */
    public String title(Header header, int source) {
        return context == null ? header.title(source) : Values.title(header, source, context);
    }
}
