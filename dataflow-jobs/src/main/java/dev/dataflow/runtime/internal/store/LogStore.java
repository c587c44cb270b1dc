package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.LogLine;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.util.ArrayList;
import java.util.List;

/** Stores jobs' logs. Of each of a job's last attempts it keeps the first and the last {@link #KEPT} lines. */
public record LogStore(StoreSql sql) {
    public static final int KEPT = 500;
    private static final int ATTEMPTS_KEPT = 10;

    private static final String INSERT =
            "INSERT INTO {log} (job_id, attempt, seq, logged_at, level, message) VALUES (?, ?, ?, ?, ?, ?)";
    private static final String MAKE_ROOM =
            "DELETE FROM {log} WHERE job_id = ? AND attempt = ? AND (seq >= ? OR seq BETWEEN ? AND ?)";

    private static final String CONCLUDE = """
            INSERT INTO {log} (job_id, attempt, seq, logged_at, level, message)
            SELECT ?, ?, COALESCE(MAX(seq) + 1, 0), {now}, ?, ? FROM {log} WHERE job_id = ? AND attempt = ?""";

    /** @param seq its number within its attempt, from 0 */
    public record Entry(long seq, LogLine line) {}

    /** Adds lines, in order. Doing it twice does no harm. */
    public void append(JobLease lease, List<Entry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        long first = entries.get(0).seq;
        long last = entries.get(entries.size() - 1).seq;
        sql.update(MAKE_ROOM, lease.jobId(), lease.attempt(), first, KEPT, last - KEPT);

        sql.updateEach(INSERT, entries, entry -> new Object[] {
            lease.jobId(), lease.attempt(), entry.seq, entry.line.at(), entry.line.level(), entry.line.message()
        });
    }

    /** Adds a last line to the log of an attempt that writes no more, and forgets the logs of the oldest. */
    public void conclude(JobLease lease, String level, String message) {
        long id = lease.jobId();
        int attempt = lease.attempt();
        if (attempt > ATTEMPTS_KEPT) {
            sql.update("DELETE FROM {log} WHERE job_id = ? AND attempt <= ?", id, attempt - ATTEMPTS_KEPT);
        }
        sql.update(CONCLUDE, id, attempt, level, StoredText.storable(message), id, attempt);
    }

    public List<LogLine> lines(long jobId) {
        List<LogLine> lines = new ArrayList<>();
        long expected = 0;
        for (Entry entry : sql.list(
                "SELECT seq, logged_at, level, message FROM {log} WHERE job_id = ? ORDER BY attempt, seq",
                row -> new Entry(row.number(), new LogLine(row.instant(), row.text(), row.text())),
                jobId)) {
            if (entry.seq > expected) {
                lines.add(new LogLine(entry.line.at(), "INFO", "… %d lines left out".formatted(entry.seq - expected)));
            }
            lines.add(entry.line);
            expected = entry.seq + 1;
        }
        return lines;
    }
}
