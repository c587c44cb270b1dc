package dev.dataflow.pipeline.internal;

import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.UsageException;
import dev.dataflow.handler.Item;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A placeholder that names a handler's result, or something inside it. */
public final class ResultPlaceholder implements Placeholder {
    private static final Pattern NAME =
            Pattern.compile("\\G(?:(?:^|\\.)([^.\\[\\]{}]+)|\\.?\\[(?:(\\d+)|\"([^\"]*)\"|'([^']*)')])");
    private static final Object MISSING = new Object();
    private static final int FIELDS_SHOWN = 20;

    private final String written;
    final String handler;
    private final boolean ofSource;
    private final List<String> path;

    // Shared between threads without a lock: it is immutable, and any stale one is only looked up again.
    private @Nullable Column last;

    /** The field's place in the rows that have this header, and how their file spells it. */
    public record Column(Header header, int index, Header.@Nullable TextSource text) {
        static Column of(Header header, String name) {
            int index = header.indexOf(name);
            return new Column(header, index, textOf(header, index));
        }

        public static boolean isSame(@Nullable Column a, @Nullable Column b) {
            return a == null ? b == null : b != null && a.holdsFor(b.header);
        }

        private static Header.@Nullable TextSource textOf(Header header, int index) {
            return index < 0 ? null : header.textSource(index).orElse(null);
        }

        /** Equal headers have the same names, but may be those of two files that spell numbers differently. */
        @SuppressWarnings("ReferenceEquality")
        boolean holdsFor(Header other) {
            return header == other || (header.equals(other) && text == textOf(other, index));
        }
    }

    ResultPlaceholder(String written, String handler, boolean ofSource, List<String> path) {
        this.written = written;
        this.handler = handler;
        this.ofSource = ofSource;
        this.path = List.copyOf(path);
    }

    /** The names in {@code a.b[0]["c.d"]}. */
    static List<String> split(String path) {
        List<String> names = new ArrayList<>();
        int end = 0;
        for (Matcher name = NAME.matcher(path); name.find(); end = name.end()) {
            IntStream.rangeClosed(1, name.groupCount())
                    .mapToObj(name::group)
                    .filter(Objects::nonNull)
                    .forEach(names::add);
        }
        if (names.isEmpty() || end < path.length()) {
            throw new UsageException("This is no placeholder. Write it as {{ handler.field }}.");
        }
        return names;
    }

    /** The last name in its path. */
    String name() {
        return path.isEmpty() ? "" : path.get(path.size() - 1);
    }

    boolean isColumnOfSource() {
        return ofSource && path.size() == 1;
    }

    /** Where the value stands, if it is a column of a row. */
    public @Nullable Column columnIn(Item item) {
        return resultIn(item) instanceof Row row ? columnOf(row) : null;
    }

    private @Nullable Column columnOf(Row row) {
        Column column = last;
        if (column == null || !column.holdsFor(row.header())) {
            column = Column.of(row.header(), String.join(".", path));
            last = column;
        }
        return column.index < 0 ? null : column;
    }

    private Object resultIn(Item item) {
        Object result = ofSource ? item.source() : item.resultOf(handler);
        if (result == null) {
            throw new RejectedItemException(
                    "The field '%s' is missing: '%s' gave no result.".formatted(written, handler));
        }
        return result;
    }

    @Override
    public @Nullable Object valueIn(Item item) {
        Object result = resultIn(item);
        if (result instanceof Row row) {
            Column column = columnOf(row);
            if (column != null) {
                return row.get(column.index);
            }
        }
        Object value = result;
        for (int i = 0; i < path.size(); i++) {
            Object member = member(value, path.get(i));
            if (!MISSING.equals(member)) {
                value = member;
            } else if (i > 0 || !path.get(0).equals("result")) {
                throw missing(value, path.get(i));
            }
        }
        return value;
    }

    private static @Nullable Object member(@Nullable Object owner, String name) {
        if (owner instanceof Map<?, ?> map) {
            return map.containsKey(name) ? map.get(name) : MISSING;
        }
        if (owner instanceof List<?> list) {
            boolean held = name.matches("\\d{1,9}") && Integer.parseInt(name) < list.size();
            return held ? list.get(Integer.parseInt(name)) : MISSING;
        }
        Row row = rowOf(owner);
        return row == null || row.header().indexOf(name) < 0 ? MISSING : row.get(name);
    }

    /** The fields of a row, a map, a record or a bean; null for a single value. */
    static @Nullable Row rowOf(@Nullable Object value) {
        if (value == null || value instanceof Row) {
            return (Row) value;
        }
        boolean single = value instanceof Enum<?>
                || value.getClass().isArray()
                || value.getClass().getName().startsWith("java.");
        return value instanceof Map<?, ?> || !single ? new ToRow().apply(value) : null;
    }

    private RejectedItemException missing(@Nullable Object owner, String name) {
        Row row = rowOf(owner);
        List<String> names = row == null ? List.of() : row.header().names();
        String shown = names.stream().limit(FIELDS_SHOWN).collect(Collectors.joining(", "));
        String others = names.isEmpty() ? "" : " %sThe fields there are: %s.".formatted(Names.hint(name, names), shown);
        return new RejectedItemException("The field '%s' is missing.%s".formatted(written, others));
    }

    @Override
    public String toString() {
        return written;
    }
}
