package dev.dataflow.value;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.value.internal.BeanShape;
import dev.dataflow.value.internal.ColumnMatch;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns items into rows: a {@link Row} stays as it is; a map, a record or a bean gives its entries, components or
 * properties. Items of one shape get the same {@link Header} object. For one thread at a time.
 */
public final class ToRow {
    private Class<?> type = Void.class;
    private Header header = Header.of();
    private Method[] getters = {};
    private Header mapHeader = Header.of();

    private final @Nullable List<String> fileColumns;

    /** Names columns as their components are named. */
    public ToRow() {
        this.fileColumns = null;
    }

    private ToRow(List<String> fileColumns) {
        this.fileColumns = List.copyOf(fileColumns);
    }

    /**
     * For a file: names columns by their components' first {@link dev.dataflow.Title}s.
     *
     * @param columns those that the file is to have, which may be other titles or the names; or none
     */
    public static ToRow titled(List<String> columns) {
        return new ToRow(columns);
    }

    /** The columns of a record or bean class; none for any other. */
    public static Header headerOf(Class<?> type) {
        return BeanShape.of(type).header();
    }

    /**
     * The item as a row.
     *
     * @throws DataflowException if items of its class have no columns
     */
    public Row apply(Object item) {
        if (item instanceof Row row) {
            return row;
        }
        if (item.getClass() != type) {
            if (item instanceof Map<?, ?> map) {
                return ofMap(map);
            }
            adopt(item.getClass());
        }
        @Nullable Object[] values = new Object[getters.length];
        for (int i = 0; i < values.length; i++) {
            Object value = get(i, item);
            values[i] = value instanceof Optional<?> optional ? optional.orElse(null) : value;
        }
        return header.row(values);
    }

    private @Nullable Object get(int column, Object item) {
        try {
            return getters[column].invoke(item, (Object[]) null);
        } catch (ReflectiveOperationException e) {
            Throwable cause = BeanShape.causeOf(e);
            throw new RejectedItemException("Column '%s': %s".formatted(header.title(column), cause), cause);
        }
    }

    private void adopt(Class<?> next) {
        BeanShape shape = BeanShape.of(next);
        if (shape.properties().isEmpty()) {
            throw new DataflowException(("An item of the class %s has no columns to write. Add a step that turns it"
                            + " into a record, a Row or a Map.")
                    .formatted(next.getName()));
        }
        type = next;
        header = fileColumns == null ? shape.header() : titled(shape, fileColumns);
        getters = shape.properties().stream().map(BeanShape.Property::getter).toArray(Method[]::new);
    }

    private static Header titled(BeanShape shape, List<String> fileColumns) {
        if (fileColumns.isEmpty()) {
            return Header.of(shape.header().titles());
        }
        ColumnMatch match = ColumnMatch.of(shape.properties(), fileColumns, ColumnMatch.Naming.EITHER);
        List<String> names = new ArrayList<>();
        for (int column : match.columns()) {
            names.add(column < 0 ? match.labels().get(names.size()).get(0) : fileColumns.get(column));
        }
        return Header.of(names);
    }

    private Row ofMap(Map<?, ?> map) {
        List<String> names = new ArrayList<>(map.size());
        map.keySet().forEach(key -> names.add(String.valueOf(key)));
        if (!names.equals(mapHeader.names())) {
            mapHeader = Header.of(names);
        }
        return mapHeader.row(map.values().toArray());
    }
}
