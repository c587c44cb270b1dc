package dev.dataflow.internal;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Header;
import dev.dataflow.Row;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row's values as their source sent them. They are decoded when one is asked for, so a target that takes the same form never needs them. */
public abstract class EncodedRow {
    private static volatile @Nullable Access access;

    private volatile @Nullable Object @Nullable [] decoded;

    /** What {@link Row} lets this class do, and keeps out of the API. */
    public interface Access {
        Row rowOf(Header header, EncodedRow encoded);

        @Nullable
        EncodedRow encodedIn(Row row);
    }

    public static void allow(Access toRows) {
        access = toRows;
    }

    public static @Nullable EncodedRow of(Row row) {
        return requireNonNull(access).encodedIn(row);
    }

    public final Row asRow(Header header) {
        if (access == null) {
            // Initializes the class.
            Row.of(Map.of());
        }
        return requireNonNull(access).rowOf(header, this);
    }

    public final @Nullable Object[] values() {
        @Nullable Object[] known = decoded;
        if (known == null) {
            known = decode();
            decoded = known;
        }
        return known;
    }

    /** Decodes this value alone. */
    public abstract @Nullable Object get(int index);

    protected abstract @Nullable Object[] decode();
}
