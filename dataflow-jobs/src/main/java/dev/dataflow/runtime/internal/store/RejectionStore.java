package dev.dataflow.runtime.internal.store;

import dev.dataflow.Rejection;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.runtime.internal.database.KeysetPages;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores and reads jobs' rejected items, and records which replay has taken each. */
public record RejectionStore(StoreSql sql) {
    private static final int PAGE = 500;
    private static final int ROWS_PER_INSERT = 1_000;

    /** From here on, an item may not fit into a statement. */
    private static final int LARGE_ITEM = 100_000;

    private static final String SELECT = """
            SELECT job_id, seq, item_position, source_line, stage, reason, %s, route, replayed_by, replay_position
            FROM {rejection}\s""";

    private static final String AS_REJECTED = SELECT.formatted("item");

    private static final String INSERT =
            "INSERT INTO {rejection} (job_id, seq, item_position, source_line, stage, reason, item, route)";

    /**
     * A rejection that a replay takes.
     *
     * @param corrected the item that it reads instead of the stored one
     */
    public record Taken(
            StoredRejection stored, long position, @Nullable String corrected) {}

    /** @param total how many the job has, these included */
    public void add(long jobId, List<Rejection> rejections, long total) {
        long first = total - rejections.size() + 1;
        List<Object[]> small = new ArrayList<>();
        for (int i = 0; i < rejections.size(); i++) {
            Rejection rejection = rejections.get(i);
            boolean large = rejection.item().length() > LARGE_ITEM;
            Object[] values = {
                jobId,
                first + i,
                rejection.position(),
                rejection.line(),
                StoredText.storable(rejection.stage()),
                StoredText.storable(rejection.reason()),
                large && !sql.takes(rejection.item()) ? '"' + Rejection.TOO_LARGE + '"' : rejection.item(),
                rejection.route()
            };
            if (large) {
                sql.dialect().insertAll(sql, INSERT, List.<Object[]>of(values));
            } else {
                small.add(values);
            }
            if (!small.isEmpty() && (small.size() == ROWS_PER_INSERT || i == rejections.size() - 1)) {
                sql.dialect().insertAll(sql, INSERT, small);
                small.clear();
            }
        }
    }

    public List<StoredRejection> pageAfter(long jobId, long seq) {
        return select("WHERE job_id = ? AND seq > ? AND seq <= ? ORDER BY seq", jobId, seq, seq + PAGE);
    }

    public Optional<StoredRejection> find(long jobId, long seq) {
        return sql.first(AS_REJECTED + "WHERE job_id = ? AND seq = ?", RejectionStore::read, jobId, seq);
    }

    /** The rejections that came of the nth item that the job read. */
    public List<StoredRejection> ofItem(long jobId, long position) {
        return select("{by rejection_item} WHERE job_id = ? AND item_position = ? ORDER BY seq", jobId, position);
    }

    private List<StoredRejection> select(String condition, Object... values) {
        return sql.list(AS_REJECTED + condition, RejectionStore::read, values);
    }

    /** The items that the replay reads, with their corrections. It holds no connection between pages. */
    public static Iterator<Rejection> inputOf(StoreDatabase database, long replayId) {
        return KeysetPages.<StoredRejection>after(last -> database.read(
                        sql -> new RejectionStore(sql).inputAfter(replayId, last == null ? 0 : last.replayPosition())))
                .map(StoredRejection::rejection)
                .iterator();
    }

    private List<StoredRejection> inputAfter(long replayId, long position) {
        return sql.list(
                SELECT.formatted("COALESCE(corrected, item)")
                        + "WHERE replayed_by = ? AND replay_position > ? ORDER BY replay_position LIMIT " + PAGE,
                RejectionStore::read,
                replayId,
                position);
    }

    public void take(long replayId, List<Taken> rejections) {
        sql.updateEach(
                "UPDATE {rejection} SET replayed_by = ?, replay_position = ?, corrected = ? WHERE job_id = ? AND seq = ?",
                rejections,
                taken -> new @Nullable Object[] {
                    replayId, taken.position, taken.corrected, taken.stored.jobId(), taken.stored.seq()
                });
    }

    /** Frees the rejections that the replay took but did not reach. */
    public void releaseAfter(long replayId, long position) {
        sql.update("""
                UPDATE {rejection} SET replayed_by = NULL, replay_position = NULL, corrected = NULL
                WHERE replayed_by = ? AND replay_position > ?""", replayId, position);
    }

    /** The replays that have taken any of the job's rejections. */
    public List<Long> replaysOf(long jobId) {
        return sql.list(
                "SELECT DISTINCT replayed_by FROM {rejection} WHERE job_id = ? AND replayed_by + 0 > 0",
                ResultRow::number,
                jobId);
    }

    private static StoredRejection read(ResultRow row) throws SQLException {
        return new StoredRejection(
                row.number(),
                row.number(),
                new Rejection(row.number(), row.number(), row.text(), row.text(), row.text(), row.text()),
                row.numberOrNull(),
                row.number());
    }
}
