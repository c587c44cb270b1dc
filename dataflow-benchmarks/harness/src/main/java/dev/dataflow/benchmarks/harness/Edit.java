package dev.dataflow.benchmarks.harness;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change to generated rows: one that makes an input, or one that a job is expected to make. */
enum Edit {
    NONE,
    /** The step of a user's own type. */
    CAPITALS,
    ALL_CHANGED,
    ONE_IN_100_CHANGED,
    ONE_IN_1000_BROKEN,
    HALF_BROKEN,
    ONE_IN_10_BROKEN,
    ONE_IN_100_ORPHANED,
    ONE_IN_10_ORPHANED,
    HALF_ORPHANED,
    /** Has the key of its neighbour, or of a row far before it, by turns. */
    ONE_IN_10_REPEATED,
    /** Only the rows that the application table's constraints let in. */
    WITHOUT_BROKEN,
    /** The contestant reads the file as it was before it was broken. */
    UNBROKEN,
    /** One row goes, and one with a new key comes. */
    ONE_IN_200_REPLACED,
    /** Makes each five rows of {@link Shape#ORDER_LINES} the lines of one order. */
    FIVE_TO_AN_ORDER;

    static final long NEW_KEYS_AFTER = 1_000_000_000;

    Stream<List<@Nullable Object>> applyTo(Stream<List<@Nullable Object>> rows) {
        return switch (this) {
            case NONE, UNBROKEN -> rows;
            case CAPITALS ->
                set(rows, 1, Shape.CUSTOMER, name -> name.toString().toUpperCase(Locale.ROOT));
            case ALL_CHANGED -> set(rows, 1, Shape.QUANTITY, quantity -> (Long) quantity + 1);
            case ONE_IN_100_CHANGED -> set(rows, 100, Shape.QUANTITY, quantity -> (Long) quantity + 1);
            case ONE_IN_1000_BROKEN -> set(rows, 1_000, Shape.QUANTITY, quantity -> -1L);
            case HALF_BROKEN -> set(rows, 2, Shape.QUANTITY, quantity -> -1L);
            case ONE_IN_10_BROKEN -> set(rows, 10, Shape.QUANTITY, quantity -> -1L);
            case ONE_IN_100_ORPHANED -> set(rows, 100, Shape.CUSTOMER, id -> "-" + id);
            case ONE_IN_10_ORPHANED -> set(rows, 10, Shape.CUSTOMER, id -> "-" + id);
            case HALF_ORPHANED -> set(rows, 2, Shape.CUSTOMER, id -> "-" + id);
            case ONE_IN_10_REPEATED -> set(rows, 10, 0, key -> (Long) key % 20 == 0 ? (Long) key - 1 : (Long) key / 10);
            case WITHOUT_BROKEN -> {
                AtomicLong place = new AtomicLong();
                yield rows.filter(row -> keyOf(row) == place.incrementAndGet()
                        && !Objects.equals(row.get(Shape.QUANTITY), -1L)
                        && !String.valueOf(row.get(Shape.CUSTOMER)).startsWith("-"));
            }
            case ONE_IN_200_REPLACED ->
                rows.map(row -> {
                    if (keyOf(row) % 200 == 1) {
                        row.set(0, NEW_KEYS_AFTER + keyOf(row));
                    }
                    return row;
                });
            case FIVE_TO_AN_ORDER ->
                rows.map(row -> {
                    long before = keyOf(row) - 1;
                    Collections.copy(row, Shape.ORDER_LINES.row(before / 5 + 1).subList(0, Shape.LINE_NO));
                    row.set(Shape.LINE_NO, before % 5 + 1);
                    return row;
                });
        };
    }

    private static long keyOf(List<@Nullable Object> row) {
        return (Long) Objects.requireNonNull(row.get(0));
    }

    private static Stream<List<@Nullable Object>> set(
            Stream<List<@Nullable Object>> rows, int every, int column, UnaryOperator<Object> change) {
        return rows.map(row -> {
            if (keyOf(row) % every == 0) {
                row.set(column, change.apply(Objects.requireNonNull(row.get(column))));
            }
            return row;
        });
    }
}
