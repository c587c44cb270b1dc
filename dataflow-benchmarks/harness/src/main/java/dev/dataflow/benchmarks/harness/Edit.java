package dev.dataflow.benchmarks.harness;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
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
    WITHOUT_BROKEN;

    Stream<List<@Nullable Object>> applyTo(Stream<List<@Nullable Object>> rows) {
        return switch (this) {
            case NONE -> rows;
            case CAPITALS ->
                set(rows, 1, Shape.CUSTOMER, name -> name.toString().toUpperCase(Locale.ROOT));
            case ALL_CHANGED -> set(rows, 1, Shape.QUANTITY, quantity -> (Long) quantity + 1);
            case ONE_IN_100_CHANGED -> set(rows, 100, Shape.QUANTITY, quantity -> (Long) quantity + 1);
            case ONE_IN_1000_BROKEN -> set(rows, 1_000, Shape.QUANTITY, quantity -> -1L);
            case HALF_BROKEN -> set(rows, 2, Shape.QUANTITY, quantity -> -1L);
            case WITHOUT_BROKEN -> rows.filter(row -> !Objects.equals(row.get(Shape.QUANTITY), -1L));
        };
    }

    private static Stream<List<@Nullable Object>> set(
            Stream<List<@Nullable Object>> rows, int every, int column, UnaryOperator<Object> change) {
        return rows.map(row -> {
            if ((Long) Objects.requireNonNull(row.get(0)) % every == 0) {
                row.set(column, change.apply(Objects.requireNonNull(row.get(column))));
            }
            return row;
        });
    }
}
