package dev.dataflow.value.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.value.FromRow;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.ToRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts a map, a row or the text of a JSON object to a record or a bean inside another. */
final class NestedConverter implements Function<Object, Object> {
    private static final int MAX_SHAPES = 64;

    private final Class<?> type;
    private final SourceColumn column;
    private final @Nullable RecordNotices notices;
    private final ToRow toRow = new ToRow();

    // Made on demand, since a record may hold records of its own type.
    private final Map<Header, Bound> shapes = new HashMap<>();

    private record Bound(Header header, FromRow<?> mapper) {}

    NestedConverter(Class<?> type, SourceColumn column) {
        this.type = type;
        this.column = column;
        this.notices = column.context() == null ? null : new RecordNotices(type, column.name() + ".", column.context());
    }

    static boolean supports(Class<?> type) {
        return type == Row.class || !FromRow.columnsOf(type).isEmpty();
    }

    /** Returns null if the text is no JSON array, mostly without loading Jackson. */
    static @Nullable List<?> jsonList(String text) {
        return text.startsWith("[") && text.endsWith("]") ? JsonText.tryRead(text, List.class) : null;
    }

    static Map<?, ?> entries(Object value) {
        Object read = value instanceof String text ? JsonText.tryRead(text, Map.class) : value;
        if (read instanceof Map<?, ?> map) {
            return map;
        }
        if (read instanceof Row || read instanceof Record) {
            return new ToRow().apply(read).toMap();
        }
        throw new UnfitValueException("is not an object with named values");
    }

    @Override
    public synchronized Object apply(Object value) {
        if (type.isInstance(value)) {
            return value;
        }
        Row row = toRow.apply(entries(value));
        Bound bound = shapes.get(row.header());
        if (bound == null) {
            if (shapes.size() == MAX_SHAPES) {
                shapes.clear();
            }
            bound = bind(row.header().names());
            shapes.put(bound.header, bound);
        }
        return bound.mapper.apply(bound.header.row(row.toMap().values().toArray()));
    }

    private Bound bind(List<String> names) {
        Header header = Header.of(names);
        if (column.source() != null) {
            header = header.withTextSource(new Header.TextSource(
                    List.of(),
                    column.locale(),
                    column.dateFormat(),
                    column.source().zone()));
        }
        RowMapper<?> mapper = new RowMapper<>(type, ColumnMatch.Naming.EITHER, column.context(), column, notices);
        List<String> missing = mapper.missingIn(header);
        if (!missing.isEmpty()) {
            throw new UnfitValueException("lacks " + missing);
        }
        mapper.prepare(header);
        return new Bound(header, mapper);
    }
}
