package dev.dataflow;

import org.jspecify.annotations.Nullable;

/**
 * What became of the rows that a run gave to tables. An item with children counts as one row, which is updated if any of them
 * has changed. Several table writers add up.
 *
 * @param unchanged the rows that were there already and were left as they were
 */
public record RowCounts(long inserted, long updated, long unchanged, long removed) {
    /** The sum, where null stands for no table. */
    public static @Nullable RowCounts sum(@Nullable RowCounts one, @Nullable RowCounts other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return new RowCounts(
                one.inserted + other.inserted,
                one.updated + other.updated,
                one.unchanged + other.unchanged,
                one.removed + other.removed);
    }
}
