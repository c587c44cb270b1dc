package dev.dataflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.dataflow.internal.EncodedRow;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An immutable item with named columns: an array of values and a {@link Header} that it shares with its neighbours. */
public final class Row {
    static {
        EncodedRow.allow(new EncodedRow.Access() {
            @Override
            public Row rowOf(Header header, EncodedRow encoded) {
                return new Row(header, null, encoded, null);
            }

            @Override
            public @Nullable EncodedRow encodedIn(Row row) {
                return row.encoded;
            }
        });
    }

    private final Header header;
    private final @Nullable Object @Nullable [] values;

    /** Stands in for the values, where there are none. */
    private final @Nullable EncodedRow encoded;

    private final @Nullable BitSet gaps;

    Row(Header header, @Nullable Object[] values, @Nullable BitSet gaps) {
        this(header, values, null, gaps);
    }

    private Row(
            Header header, @Nullable Object @Nullable [] values, @Nullable EncodedRow encoded, @Nullable BitSet gaps) {
        this.encoded = encoded;
        this.gaps = gaps == null || gaps.isEmpty() ? null : gaps;
        this.header = header;
        this.values = values;
    }

    /** A row of the map's entries, in the map's order. For many rows, {@link Header#row} is faster. */
    public static Row of(Map<String, ?> columns) {
        return new Row(
                Header.of(List.copyOf(columns.keySet())), columns.values().toArray(), null);
    }

    public Header header() {
        return header;
    }

    public int size() {
        return header.size();
    }

    public @Nullable Object get(int index) {
        return values()[index];
    }

    /** The value of the column with exactly this name, which must exist. */
    public @Nullable Object get(String column) {
        return values()[indexOf(column)];
    }

    /**
     * Whether the source gave this column a value, null included. A key that a JSON object lacks is a gap: it reads as
     * null, but an upsert leaves its column alone.
     */
    public boolean has(int index) {
        return gaps == null || !gaps.get(index);
    }

    public boolean hasGaps() {
        return gaps != null;
    }

    /** This row without the columns that are {@link #has gaps}. */
    public Row given() {
        if (gaps == null) {
            return this;
        }
        Header narrow = header.without(gaps);
        @Nullable Object[] kept = new Object[narrow.size()];
        for (int from = 0, to = 0; from < size(); from++) {
            if (has(from)) {
                kept[to++] = values()[from];
            }
        }
        return new Row(narrow, kept, null);
    }

    /** The column's value as text, or null. */
    public @Nullable String text(String column) {
        Object value = get(column);
        return value == null ? null : value.toString();
    }

    /** A copy with the column set to the value; a new column goes at the end. */
    public Row with(String column, @Nullable Object value) {
        int index = header.indexOf(column);
        Header target = index < 0 ? header.toggle(column) : header;
        if (value instanceof String text
                && header.hasText()
                && mayShowThousands(text)
                && (index < 0 || !text.equals(values()[index]))) {
            // The caller may have spelled it as the file does, or as Java does.
            target = target.withoutTextSource(column);
        }
        Object[] copy = Arrays.copyOf(values(), target.size(), Object[].class);
        copy[index < 0 ? size() : index] = value;
        return new Row(target, copy, gapsWithout(index, /* closeUp= */ false));
    }

    /** Whether its last mark stands between a digit and exactly three more, as in 1.234 and 1,234. */
    private static boolean mayShowThousands(String text) {
        int mark = Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
        int end = mark + 1;
        while (mark > 0 && end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return end == mark + 4 && Character.isDigit(text.charAt(mark - 1));
    }

    /** A copy without the column, which must exist. */
    public Row without(String column) {
        int index = indexOf(column);
        Object[] copy = Arrays.copyOf(values(), size() - 1, Object[].class);
        System.arraycopy(values(), index + 1, copy, index, copy.length - index);
        return new Row(header.toggle(column), copy, gapsWithout(index, /* closeUp= */ true));
    }

    /** As {@link #renamed(Map)}, for one column. */
    public Row renamed(String column, String newName) {
        return renamed(Map.of(column, newName));
    }

    /**
     * A copy in which columns, which must exist and are matched as {@link Title}s are, have new names. Each keeps its place,
     * its gap, its {@link Header#title title}, and the way in which its file spells values.
     *
     * @param newNames from the old name to the new
     */
    public Row renamed(Map<String, String> newNames) {
        return under(header.renamed(newNames));
    }

    Row under(Header other) {
        return new Row(other, values, encoded, gaps);
    }

    private @Nullable BitSet gapsWithout(int index, boolean closeUp) {
        if (gaps == null) {
            return null;
        }
        BitSet others = new BitSet();
        gaps.stream().filter(gap -> gap != index).forEach(gap -> others.set(closeUp && gap > index ? gap - 1 : gap));
        return others;
    }

    /** A stored rejection must not turn a gap into a null, which its replay would write. */
    @JsonValue
    Map<String, @Nullable Object> toJson() {
        return given().toMap();
    }

    /** The columns in order, as an unmodifiable map. */
    public Map<String, @Nullable Object> toMap() {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < size(); i++) {
            map.put(header.names().get(i), values()[i]);
        }
        return Collections.unmodifiableMap(map);
    }

    private @Nullable Object[] values() {
        return values != null ? values : requireNonNull(encoded).values();
    }

    private int indexOf(String column) {
        int index = header.indexOf(column);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "There is no column '%s'. The columns are %s.".formatted(column, header));
        }
        return index;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && header.equals(row.header) && Arrays.deepEquals(values(), row.values());
    }

    @Override
    public int hashCode() {
        return 31 * header.hashCode() + Arrays.deepHashCode(values());
    }

    @Override
    public String toString() {
        return toMap().toString();
    }
}
