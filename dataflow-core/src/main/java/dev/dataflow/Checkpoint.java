package dev.dataflow;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a run has got, and how to go on if it dies now.
 *
 * @param position where the reader goes on; null if the run cannot be resumed from here, even on request
 * @param guarantee the dataflow's guarantee; null until its parts have been asked
 * @param settled the decisions that must hold for the whole job: see {@link RunContext#settle}
 * @param rows null until a table has been written
 */
public record Checkpoint(
        Counts counts,
        @Nullable String position,
        Recovery recovery,
        @Nullable Guarantee guarantee,
        Map<String, String> settled,
        @Nullable RowCounts rows) {
    /** The checkpoint of a job that has done nothing. */
    public static final Checkpoint START = new Checkpoint(Counts.ZERO, null, Recovery.RESTART, null, Map.of());

    /** What may be done with an interrupted run without asking a person. */
    public enum Recovery {
        /** Run again, with this checkpoint. */
        RESUME,
        /** Forget this checkpoint and its rejections, and run again. */
        RESTART,
        /** Nothing: running again might repeat something. */
        MANUAL
    }

    public Checkpoint {
        settled = Map.copyOf(settled);
    }

    /** The checkpoint of a run that has written no table. */
    public Checkpoint(
            Counts counts,
            @Nullable String position,
            Recovery recovery,
            @Nullable Guarantee guarantee,
            Map<String, String> settled) {
        this(counts, position, recovery, guarantee, settled, null);
    }

    /** The start of a replay or a partition, which keeps to the decisions of the job that it comes from. */
    public static Checkpoint inheriting(Map<String, String> settled) {
        return new Checkpoint(Counts.ZERO, null, Recovery.RESTART, null, settled);
    }
}
