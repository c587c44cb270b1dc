package dev.dataflow.jdbc.internal.keys;

import dev.dataflow.value.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of a row's values, in the form in which they are written. Two that are equal here are the same to the database. It may
 * take others for equal too, as it does 'a' and 'A' under some collations.
 */
public final class RowKey {
    private final @Nullable Object[] values;
    private final @Nullable Object[] comparable;
    private final int hash;

    @SuppressWarnings("ReferenceEquality") // As a rule the values compare as they are, and need no copy.
    public RowKey(@Nullable Object[] values) {
        this.values = values;
        @Nullable Object[] forms = values;
        for (int i = 0; i < values.length; i++) {
            Object form = comparable(values[i]);
            if (form != values[i]) {
                forms = forms == values ? values.clone() : forms;
                forms[i] = form;
            }
        }
        this.comparable = forms;
        this.hash = Arrays.hashCode(comparable);
    }

    /** The row's values at these places. */
    public static RowKey of(@Nullable Object[] row, int[] places) {
        @Nullable Object[] values = new Object[places.length];
        for (int i = 0; i < places.length; i++) {
            values[i] = row[places[i]];
        }
        return new RowKey(values);
    }

    static boolean isSame(@Nullable Object one, @Nullable Object other) {
        return Objects.equals(one, other) || Objects.equals(comparable(one), comparable(other));
    }

    /** Drivers give a whole number as any class that holds it, and SQLite keeps 5.0 as 5. */
    private static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof Integer || value instanceof Short) {
            return ((Number) value).longValue();
        } else if (value instanceof Double number
                && Math.abs(number) < 1e15
                && number.equals((double) number.longValue())) {
            return number.longValue();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    public @Nullable Object[] values() {
        return values;
    }

    public boolean hasNull() {
        return Arrays.asList(values).contains(null);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey key && Arrays.equals(comparable, key.comparable);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Stream.of(values).map(Values::quote).collect(Collectors.joining(", "));
    }
}
