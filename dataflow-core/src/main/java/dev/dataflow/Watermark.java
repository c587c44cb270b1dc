package dev.dataflow;

import dev.dataflow.internal.WatermarkTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * How far an incremental sync has got. It is kept for the job's schedule, or else for its type and options, and moves
 * only when a job completes that was neither partial nor dry.
 */
public interface Watermark {

    /** The value that the last completed job left; empty for the first. It does not change during a job. */
    Optional<String> get();

    /** Sets the value that this job leaves if it completes. It is held back where it would pass a change that the job may have missed. */
    void set(String value);

    default void set(Instant value) {
        set(value.toString());
    }

    /**
     * The instant that the last completed job left, moved back by the overlap. Rows commit later than their timestamps
     * say, so read from here, with an overlap longer than the source's longest transaction, and upsert. A time with no
     * zone is taken at UTC or in the JVM's zone, whichever is earlier; {@link #sinceLocal} gives it exactly.
     */
    default Optional<Instant> since(Duration overlap) {
        return time().map(time -> {
            // Some drivers compare an instant with a local time at UTC, and others in the JVM's zone.
            int east = ZoneId.systemDefault().getRules().getOffset(time.local()).getTotalSeconds();
            return time.instant(ZoneOffset.ofTotalSeconds(Math.max(0, east))).minus(overlap);
        });
    }

    /** As {@link #since}, for a column of dates or of times with no zone. */
    default Optional<LocalDateTime> sinceLocal(Duration overlap) {
        return time().map(time -> time.local().minus(overlap));
    }

    /** As {@link #since}, spelled as the stored time is, for a source that takes it as text or as a number. */
    default Optional<String> sinceText(Duration overlap) {
        return time().map(time -> time.minus(overlap));
    }

    /**
     * Declares whether the items come in rising order of the number that is set, or that the source does not change.
     * If so, the number moves freely. If not, it stays at what the job had seen before it resumed or turned a page.
     */
    default void readsInOrder(boolean inOrder) {}

    private Optional<WatermarkTime> time() {
        SourceObserver.of(this).numbersAreTimes();
        return get().map(WatermarkTime::of);
    }
}
