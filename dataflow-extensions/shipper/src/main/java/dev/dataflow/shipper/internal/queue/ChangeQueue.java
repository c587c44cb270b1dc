package dev.dataflow.shipper.internal.queue;

import dev.dataflow.Batch;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Stores the shipper's changes until they are delivered. It keeps texts and knows no rules, so that each rule is
 * written once for all queues.
 */
public interface ChangeQueue {
    /** The due time of a note that waits for a person. A double holds it exactly, as Redis needs. */
    long NEVER = 1L << 52;

    /** Whether {@link #append} would now be part of this thread's transaction. */
    default boolean joinsTransaction() {
        return false;
    }

    /** Adds the bodies to the end of each lane, all or none. */
    void append(List<Lane> lanes, List<String> bodies, long pushedAt);

    /** The data source whose transactions the queue can be part of, if there is one. */
    default @Nullable DataSource dataSource() {
        return null;
    }

    /** As {@link #append}, in the transaction of a dataflow's batch if the queue has a {@link #dataSource}. */
    default void appendWith(Batch<?> batch, List<Lane> lanes, List<String> bodies, long pushedAt) throws SQLException {
        append(lanes, bodies, pushedAt);
    }

    /** The clock that all processes share. */
    Instant now();

    /** Every lane that has changes or a state. */
    Set<Lane> lanes();

    Backlog backlog(Lane lane);

    /** The lane's first changes after the one with this number: at least one if there are any, and otherwise within both limits. */
    List<Queued> changes(Lane lane, long after, Limit limit);

    /** The notes that are due from and to these times, earliest first, within the limit as for {@link #changes}. */
    List<String> notes(Lane lane, Shelf shelf, long from, long to, Limit limit);

    /** Those of these ids' notes that exist. */
    List<String> notesOf(Lane lane, Shelf shelf, Collection<String> ids);

    long countNotes(Lane lane, Shelf shelf, long from, long to);

    /** Makes the notes that are due from and to these times due at 0, and returns how many there were. */
    long hasten(Lane lane, Shelf shelf, long from, long to);

    Versioned state(Lane lane);

    /**
     * If the lane's state still has this version, stores the next one, removes the changes, which are the first that
     * the holder has read and not removed, and writes the notes: all at once. Otherwise it does nothing, and returns false.
     */
    boolean commit(Lane lane, String holder, long version, String state, List<Queued> removed, List<Note> notes);

    /** Frees the locks of a holder that is frozen in the middle of a {@link #commit}. One that changes only the state holds none. */
    default void evict(String holder) {}

    /** A sentence for each loss from the lane, as Redis may have, since {@link #forgetLosses} was last called. */
    default List<String> losses(Lane lane) {
        return List.of();
    }

    default void forgetLosses(Lane lane) {}

    /** Where a note about an id is kept. */
    enum Shelf {
        /** Changes that failed or were postponed. */
        UNDELIVERED,
        /** Ids that a late request may still overwrite. */
        WATCHED
    }

    /** How much may be in memory at once. */
    record Limit(int count, int characters) {}

    /** A change in a lane; later ones have higher numbers. */
    record Queued(long number, String body) {}

    /** A lane's queued changes: how many, when the first was pushed, and the number of the last. */
    record Backlog(long size, long oldest, long last) {}

    /** A lane's state; version 0 and no text if it has had none. */
    record Versioned(long version, @Nullable String text) {}

    /** A note to write, or with no body to remove. */
    record Note(Shelf shelf, String id, long due, @Nullable String body) {}
}
