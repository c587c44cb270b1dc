package dev.dataflow;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Predicate;

/** Takes a reader's reports on its source, so that the job's {@link Watermark} passes no change that the job may have missed. */
public interface SourceObserver {
    /** For a watermark that is not stored. */
    SourceObserver NONE = new SourceObserver() {};

    static SourceObserver of(Watermark watermark) {
        return watermark instanceof SourceObserver observer ? observer : NONE;
    }

    /** Whether the job uses a watermark, and so sees only what has changed. */
    default boolean isUsed() {
        return false;
    }

    /** False if the job uses no watermark, or has been told already. */
    default boolean needsClock() {
        return false;
    }

    /**
     * The source's clock, read just now.
     *
     * @param offsets those at which it may write local times; none if it does not say
     */
    default void clockShows(Instant now, List<ZoneOffset> offsets) {}

    /**
     * The reader resumes in the order of this column.
     *
     * @param isLatest whether a text is that column's value in the row that was read last
     */
    default void resumesBy(String column, Predicate<String> isLatest) {}

    /** The reader asks for a further page, which shows a later state of the source than the pages before it. */
    default void pageTurns() {}

    /** Results have moved between the pages, so that the job may have missed some that did not change. */
    default void pagesShifted() {}

    /**
     * The watermark is the greatest value of a field among the items.
     *
     * @param column the source's column, or empty if the field is none
     * @param start stands for the watermark until one is stored
     */
    default void follows(String column, String start) {}

    /** Where the watermark is a number, it is a time. */
    default void numbersAreTimes() {}
}
