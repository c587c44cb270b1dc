package dev.dataflow.jdbc;

import dev.dataflow.RowChange;
import dev.dataflow.UsageException;
import java.math.BigDecimal;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A reason to hold a job's changes back until a person has approved them. It trips if what it counts is more than both limits. Give it to
 * {@link JdbcWriter#holdingIf}.
 *
 * @param description what the job would do to the rows that are counted, such as "remove"
 * @param column one that the table must have
 * @param test chooses the changes that are counted, if they are {@link Counted#MATCHING}
 * @param query the SQL, if what it {@link Counted#FOUND finds} is counted
 */
public record Guard(
        String description,
        Counted counted,
        long rows,
        double share,
        @Nullable String column,
        @Nullable Predicate<RowChange> test,
        @Nullable String query) {

    /** What is counted, and of what it is a share. */
    public enum Counted {
        /** Of the rows in scope. */
        REMOVED,
        /** Of the rows in scope. */
        CHANGED,
        /** Of the source's items. */
        REJECTED,
        /** Of the source's rows that the table has already. */
        MATCHING,
        FOUND
    }

    public Guard {
        if (rows < 0 || !(share >= 0 && share <= 1)) {
            throw new UsageException(
                    "A guard's limit is %s. Give a number of rows from 0, or a share from 0 to 1, such as 0.05 for 5%%."
                            .formatted(rows < 0 ? (Object) rows : (Object) share));
        }
    }

    /** More than so many rows would be removed. Like {@link #removesShare}, it takes the place of a sync's own limit. */
    public static Guard removesRows(long rows) {
        return counting("remove", Counted.REMOVED, rows, 0);
    }

    public static Guard removesShare(double share) {
        return counting("remove", Counted.REMOVED, 0, share);
    }

    /** More than so many rows would be updated. */
    public static Guard changesRows(long rows) {
        return counting("change", Counted.CHANGED, rows, 0);
    }

    public static Guard changesShare(double share) {
        return counting("change", Counted.CHANGED, 0, share);
    }

    /** More than so many items are rejected. */
    public static Guard rejectsRows(long rows) {
        return counting("reject", Counted.REJECTED, rows, 0);
    }

    public static Guard rejectsShare(double share) {
        return counting("reject", Counted.REJECTED, 0, share);
    }

    private static Guard counting(String description, Counted counted, long rows, double share) {
        return new Guard(description, counted, rows, share, null, null, null);
    }

    /** A number that was not zero grows or shrinks by this factor or more, or changes its sign, in more than this share of the rows. */
    public static Guard movesByFactor(String column, double factor, double share) {
        if (!(factor > 1) || Double.isInfinite(factor)) {
            throw new UsageException(
                    "The factor for the column '%s' is %s. Give one above 1, such as 10.".formatted(column, factor));
        }
        BigDecimal times = BigDecimal.valueOf(factor).stripTrailingZeros();
        return new Guard(
                "move %s by a factor of %s or more in".formatted(column, times.toPlainString()),
                Counted.MATCHING,
                0,
                share,
                column,
                change -> moves(number(change.before(column)), number(change.after(column)), times),
                null);
    }

    private static @Nullable BigDecimal number(@Nullable Object value) {
        try {
            return value == null ? null : new BigDecimal(value.toString());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static boolean moves(@Nullable BigDecimal before, @Nullable BigDecimal after, BigDecimal factor) {
        return before != null
                && after != null
                && before.signum() != 0
                && (before.signum() != after.signum()
                        || before.abs()
                                        .max(after.abs())
                                        .compareTo(before.abs().min(after.abs()).multiply(factor))
                                >= 0);
    }

    /** A column loses its value in more than this share of the rows. */
    public static Guard empties(String column, double share) {
        return new Guard(
                "empty %s in".formatted(column),
                Counted.MATCHING,
                0,
                share,
                column,
                change -> change.kind() == RowChange.Kind.UPDATE
                        && !isEmpty(change.before(column))
                        && isEmpty(change.after(column)),
                null);
    }

    private static boolean isEmpty(@Nullable Object value) {
        return value == null || (value instanceof String text && text.isBlank());
    }

    /**
     * Any change passes the test, which may be asked more than once about each.
     *
     * @param description what such a change does, as in "price below cost"
     */
    public static Guard matches(String description, Predicate<RowChange> test) {
        return new Guard(description, Counted.MATCHING, 0, 0, null, test, null);
    }

    /** The query gives a row. It is run on the changed table, before the commit, and so not in a dry run. */
    public static Guard finds(String description, String query) {
        return new Guard(description, Counted.FOUND, 0, 0, null, null, query);
    }

    /** This guard, but only for more than so many rows. */
    public Guard beyondRows(long least) {
        return new Guard(description, counted, least, share, column, test, query);
    }
}
