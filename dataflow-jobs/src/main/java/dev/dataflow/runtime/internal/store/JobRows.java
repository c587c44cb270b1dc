package dev.dataflow.runtime.internal.store;

import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.ResultRow;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a row of the job table, called {@code j}, is read. */
public final class JobRows {
    /** A held job is stored as failed, so that earlier versions can read it. One that they retry gets another end. */
    static final String STATUS = "CASE WHEN status = 'FAILED' AND held_at = ended_at THEN 'HELD' ELSE status END";

    static final String SELECT = """
            SELECT notices, id, type, label, options, %s, attempt, priority, dry_run, parent_id, schedule_id, scheduled_for,
                after_id, replay_of, undo_of, created_at, run_at, started_at, ended_at,
                COALESCE(CASE WHEN status = 'RUNNING' THEN (SELECT w.heartbeat_at FROM {worker} w
                    WHERE w.name = j.worker AND w.heartbeat_at > j.heartbeat_at) END, heartbeat_at),
                progress_at, worker, items_read, items_added, items_written, items_filtered, items_rejected,
                items_written - items_counted, rows_inserted, rows_updated, rows_unchanged, rows_removed,
                guarantee, error, outputs, preview, progress,
                previous_slot, zone, inherited, read_limit, stalls, retries, cancel_requested, recovery, checkpoint, partition_spec, history_millis
            FROM {job} j\s""".formatted(STATUS);

    /** For a statement that names its jobs by id. Spelled so that no planner prefers the index on the status. */
    public static final String IS_RUNNING = "COALESCE(status, '') = 'RUNNING'";

    private JobRows() {}

    /** The condition under which the index on the status can be used; SQLite does not work out the second half. */
    public static String withStatus(Job.Status status) {
        return switch (status) {
            case COMPLETED -> "status = 'COMPLETED'";
            case FAILED, HELD -> "status = 'FAILED' AND status <> 'COMPLETED' AND " + STATUS + " = '" + status + "'";
            default -> "status = '" + status + "' AND status <> 'COMPLETED'";
        };
    }

    static StoredJob read(ResultRow row) throws SQLException {
        Map<String, String> notices = Objects.requireNonNullElse(lenient(row.textOrNull(), StoredJson::map), Map.of());
        Job job = new Job(
                row.number(),
                row.text(),
                row.text(),
                row.text(),
                Job.Status.valueOf(row.text()),
                row.integer(),
                row.integer(),
                row.flag(),
                row.numberOrNull(),
                row.numberOrNull(),
                row.instantOrNull(),
                row.numberOrNull(),
                row.numberOrNull(),
                row.numberOrNull(),
                row.instant(),
                row.instant(),
                row.instantOrNull(),
                row.instantOrNull(),
                row.instantOrNull(),
                row.instantOrNull(),
                row.textOrNull(),
                counts(row),
                rowCounts(row),
                lenient(row.textOrNull(), Guarantee::valueOf),
                row.textOrNull(),
                texts(row.textOrNull()),
                texts(row.textOrNull()),
                notices.isEmpty()
                        ? List.of()
                        : notices.values().stream().distinct().toList(),
                lenient(row.textOrNull(), StoredJson::progress));
        NewJob.Origin origin = new NewJob.Origin(
                job.scheduleId(),
                job.scheduledFor(),
                row.instantOrNull(),
                row.textOrNull(),
                job.replayOf(),
                job.undoOf(),
                row.textOrNull());
        return new StoredJob(
                job,
                origin,
                row.numberOrNull(),
                row.integer(),
                row.integer(),
                row.flag(),
                recovery(row.textOrNull()),
                row.textOrNull(),
                row.textOrNull(),
                row.numberOrNull() != null,
                notices);
    }

    static Counts counts(ResultRow row) throws SQLException {
        return new Counts(row.number(), row.number(), row.number(), row.number(), row.number());
    }

    /** Reads the number of written items that the counts of rows do not cover, and then those counts. A part would pass for the whole, so it gives null. */
    static @Nullable RowCounts rowCounts(ResultRow row) throws SQLException {
        long uncounted = row.number();
        Long inserted = row.numberOrNull();
        long updated = row.number();
        long unchanged = row.number();
        long removed = row.number();
        return inserted == null || uncounted != 0 ? null : new RowCounts(inserted, updated, unchanged, removed);
    }

    private static Recovery recovery(@Nullable String name) {
        Recovery known = name == null ? Recovery.RESTART : lenient(name, Recovery::valueOf);
        return known == null ? Recovery.MANUAL : known;
    }

    private static List<String> texts(@Nullable String json) {
        return Objects.requireNonNullElse(lenient(json, StoredJson::list), List.of());
    }

    /** A value that a person or a newer version wrote must not stop the claim that reads it with other jobs. */
    private static <T> @Nullable T lenient(@Nullable String text, Function<String, T> parse) {
        try {
            return text == null ? null : parse.apply(text);
        } catch (RuntimeException e) {
            return null;
        }
    }
}
