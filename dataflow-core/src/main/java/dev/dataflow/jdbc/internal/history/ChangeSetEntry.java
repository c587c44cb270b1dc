package dev.dataflow.jdbc.internal.history;

import dev.dataflow.ChangeSet;
import dev.dataflow.RowCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@link ChangeSetRegister}. Times are in milliseconds since 1970.
 *
 * @param staged how many rows its gathering table should have
 * @param started puts the change sets of one table in order
 * @param ended when it was applied, held or previewed
 */
public record ChangeSetEntry(
        long id,
        long jobId,
        long slot,
        String table,
        ChangeSet.State state,
        long staged,
        long started,
        long ended,
        Details details) {

    /** What is stored as JSON, and no query asks for. */
    public static final class Details {
        /** The values of a sync's scope, as a text that is the same for the same scope. */
        public String scope = "";

        /** Whether it stands for all rows in its scope, so that it makes older change sets obsolete. */
        public boolean full;

        /** How long its history is kept; 0 if it has none. */
        public long keptMillis;

        public @Nullable TreeOutline tables;

        /** How many rows were in scope. */
        public long inScope;

        /** How many changes it has in the {@link ChangeLog}: those applied, or else those shown. */
        public long changes;

        public @Nullable RowCounts rows;
        public long dropped;

        /** The guards for which it is held. */
        public List<String> objections = List.of();

        /** Those that a person has overruled; null if nobody has approved it. */
        public @Nullable List<String> waived;
    }

    /** The number under which the log has its changes. Those that are only shown are kept apart. */
    long logId() {
        return state == ChangeSet.State.APPLIED ? id : -id;
    }

    public boolean isOpen() {
        return state == ChangeSet.State.GATHERING || state == ChangeSet.State.HELD;
    }
}
