package dev.dataflow.jdbc.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Position;
import dev.dataflow.internal.EncodedRow;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the key of a row into a position and back, and makes sure that the key tells the rows apart. */
public final class KeyOrder {
    private final SortKey sortKey;
    private final List<TableColumn> key;
    private final String fingerprint;
    /** For each column its place among the values that the scan selects. */
    private int[] places = {};

    private int width;

    private @Nullable Object @Nullable [] last;

    public KeyOrder(TableScan scan) {
        this.key = scan.key();
        this.sortKey = scan.sortKey();
        SqlQuery whole = scan.signature();
        String parameters = whole.parameters().stream()
                .map(value -> value == null ? "" : Values.text(value))
                .collect(joining("\0"));
        this.fingerprint = UUID.nameUUIDFromBytes((whole.sql() + parameters).getBytes(UTF_8))
                .toString();
    }

    /** The key in a position; none at the start. */
    public List<Object> decode(String position) {
        String[] parts = position.split(" ", -1);
        if (!parts[0].equals(fingerprint)) {
            throw new DataflowException(
                    "The query, its parameters or the table's columns have changed since the checkpoint, so the job cannot resume."
                            + " Look at what it has written, then retry it from the start.");
        }
        List<Object> values = new ArrayList<>();
        for (int i = 1; i < parts.length; i += 2) {
            values.add(decodeValue(parts[i], parts[i + 1]));
        }
        return values;
    }

    public void start(Header header) {
        places = key.stream()
                .mapToInt(column -> sortKey.hiddenPlace(column) < 0
                        ? header.indexOf(column.name())
                        : header.size() + sortKey.hiddenPlace(column))
                .toArray();
        width = IntStream.of(places).max().orElseThrow() + 1;
    }

    /** The key's values in their places, and no others. */
    public @Nullable Object[] keyIn(EncodedRow row) {
        @Nullable Object[] values = new Object[width];
        for (int place : places) {
            values[place] = row.get(place);
        }
        return values;
    }

    /** Moves on to the row with these values, the hidden ones included, and gives the position after it. */
    public Position advance(@Nullable Object[] row) {
        boolean same = last != null;
        for (int i = 0; i < places.length; i++) {
            Object value = row[places[i]];
            if (value == null) {
                throw new DataflowException(
                        "A row has no value in '%s', so reading could not resume by it. Order by columns that are never null."
                                .formatted(key.get(i).name()));
            }
            same = same && last != null && isSame(value, last[places[i]]);
        }
        if (same) {
            throw sortKey.tie(row[places[0]]);
        }
        last = row;
        return () -> encode(row);
    }

    private static boolean isSame(Object one, @Nullable Object other) {
        if (one instanceof BigDecimal a && other instanceof BigDecimal b) {
            return a.compareTo(b) == 0;
        }
        return Objects.deepEquals(one, other);
    }

    public Position beginning() {
        return () -> fingerprint;
    }

    private String encode(@Nullable Object[] row) {
        StringBuilder position = new StringBuilder(fingerprint);
        for (int place : places) {
            position.append(' ').append(encodeValue(requireNonNull(row[place])));
        }
        return position.toString();
    }

    /** The value as two words: its type and its text. */
    static String encodeValue(Object value) {
        ColumnType type = value instanceof Float ? ColumnType.REAL : ColumnType.holding(value.getClass());
        return type + " " + URLEncoder.encode(Values.text(value), UTF_8);
    }

    static Object decodeValue(String type, String text) {
        return requireNonNull(
                Values.converter(ColumnType.valueOf(type).javaType(), "key").convert(URLDecoder.decode(text, UTF_8)));
    }
}
