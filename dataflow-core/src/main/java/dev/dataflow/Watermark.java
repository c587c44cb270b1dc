package dev.dataflow;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * How far an incremental sync has got. It is kept for the job's schedule, or else for its type and options, and moves
 * only when a job completes that was neither partial nor dry.
 */
public interface Watermark {

    /** The value that the last completed job left; empty for the first. It does not change during a job. */
    Optional<String> get();

    /** Sets the value that this job leaves if it completes. */
    void set(String value);

    default void set(Instant value) {
        set(value.toString());
    }

    /**
     * The instant that the last completed job left, moved back by the overlap. Rows commit later than their timestamps
     * say, so read from here, with an overlap longer than the source's longest transaction, and upsert.
     */
    default Optional<Instant> since(Duration overlap) {
        try {
            return get().map(value -> Instant.parse(value).minus(overlap));
        } catch (DateTimeParseException e) {
            throw new DataflowException(
                    "The watermark '%s' is not an instant such as 2030-01-31T00:00:00Z. Correct it with state:set."
                            .formatted(e.getParsedString()),
                    e);
        }
    }
}
