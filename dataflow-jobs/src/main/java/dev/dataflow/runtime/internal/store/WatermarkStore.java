package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Stores watermarks. A type's key has the type's own name, and its options as they are stored with its jobs. */
public record WatermarkStore(StoreSql sql) {
    private static final String SELECT =
            "SELECT schedule_id, type, options, watermark, updated_at, job_id FROM {state} ";

    public List<Watermarks.Entry> list(Watermarks.Key key) {
        return key.type() != null && key.options() == null
                ? sql.list(SELECT + "WHERE type = ? ORDER BY updated_at", WatermarkStore::read, key.type())
                : sql.list(SELECT + "WHERE state_key = ?", WatermarkStore::read, idOf(key));
    }

    /** The value, which stays locked until the transaction ends. */
    public Optional<String> lock(Watermarks.Key key) {
        return sql.first("SELECT watermark FROM {state} WHERE state_key = ? {for update}", ResultRow::text, idOf(key));
    }

    public void set(Watermarks.Key key, String value, @Nullable Long jobId) {
        String id = idOf(key);
        String update = "UPDATE {state} SET watermark = ?, updated_at = {now}, job_id = ? WHERE state_key = ?";
        String insert = """
                INSERT INTO {state} (state_key, schedule_id, type, options, watermark, updated_at, job_id)
                VALUES (?, ?, ?, ?, ?, {now}, ?)""";
        if (sql.update(update, value, jobId, id) == 0) {
            // Of two jobs that leave the first watermark at once, either is right.
            sql.unlessDuplicate(
                    () -> sql.update(insert, id, key.scheduleId(), key.type(), key.options(), value, jobId));
        }
    }

    public void remove(Watermarks.Key key) {
        sql.update("DELETE FROM {state} WHERE state_key = ?", idOf(key));
    }

    static String idOf(Watermarks.Key key) {
        if (key.scheduleId() != null) {
            return "schedule:" + key.scheduleId();
        }
        String both = key.type() + "\n" + Objects.requireNonNull(key.options());
        return "type:" + UUID.nameUUIDFromBytes(both.getBytes(StandardCharsets.UTF_8));
    }

    private static Watermarks.Entry read(ResultRow row) throws SQLException {
        return new Watermarks.Entry(
                new Watermarks.Key(row.numberOrNull(), row.textOrNull(), row.textOrNull()),
                row.text(),
                row.instant(),
                row.numberOrNull());
    }
}
