package dev.dataflow.runtime.internal.store;

import dev.dataflow.UsageException;
import dev.dataflow.job.Schedule.Missed;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.SqlSession;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.StoredSchedule.Settings;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes schedules, in the caller's transaction. */
public record ScheduleStore(StoreSql sql) {
    private static final String SELECT = """
            SELECT id, declared_name, label, type, options, frequency, zone, zone_assumed, missed, first_run,
                enabled, next_run, last_run, skipped
            FROM {schedule} s
            """;
    private static final String INSERT = """
            INSERT INTO {schedule} (label, type, options, frequency, zone, zone_assumed, missed, first_run,
                enabled, next_run, declared_name)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";
    private static final String UPDATE = """
            UPDATE {schedule} SET label = ?, type = ?, options = ?, frequency = ?, zone = ?, zone_assumed = ?,
                missed = ?, first_run = ?, enabled = ?, next_run = ?
            WHERE id = ?""";
    private static final String ADVANCE =
            "UPDATE {schedule} SET next_run = ?, last_run = ?, skipped = skipped + ? WHERE id = ?";
    private static final String DUE_AND_IDLE = """
            WHERE enabled = TRUE AND next_run <= ?
                AND NOT EXISTS (SELECT 1 FROM {job} {by job_active} WHERE schedule_id = s.id AND ended_at IS NULL)
            ORDER BY next_run, id""";

    /** Returns the new id; empty if another process has just stored the same declaration. */
    public Optional<Long> add(StoredSchedule schedule) {
        return sql.unlessDuplicate(() -> sql.insert(INSERT, values(schedule, schedule.declaredName())));
    }

    /** With another type or other options, the schedule forgets what its jobs had it remember. */
    public void update(StoredSchedule schedule) {
        Settings settings = schedule.settings();
        sql.update(
                "UPDATE {schedule} SET remembered = NULL WHERE id = ? AND (type <> ? OR options <> ?)",
                schedule.id(),
                settings.type(),
                settings.options());
        sql.update(UPDATE, values(schedule, schedule.id()));
    }

    private static @Nullable Object[] values(StoredSchedule schedule, @Nullable Object last) {
        Settings settings = schedule.settings();
        return new @Nullable Object[] {
            settings.label(),
            settings.type(),
            settings.options(),
            settings.frequency(),
            settings.zoneName(),
            settings.zoneAssumed(),
            settings.missed(),
            settings.firstRun(),
            schedule.enabled(),
            schedule.nextRun(),
            last
        };
    }

    public void advance(long id, Instant nextRun, @Nullable Instant lastRun, long skipped) {
        sql.update(ADVANCE, nextRun, lastRun, skipped, id);
    }

    public boolean isZoneAssumed(long id) {
        return sql.exists("SELECT 1 FROM {schedule} WHERE id = ? AND zone_assumed = TRUE", id);
    }

    public Map<String, String> remembered(long id) {
        return remembered(id, "");
    }

    public void remember(long id, Map<String, String> values) {
        Map<String, String> all = new HashMap<>(remembered(id, " {for update}"));
        all.putAll(values);
        sql.update("UPDATE {schedule} SET remembered = ? WHERE id = ?", StoredJson.ofMap(all), id);
    }

    private Map<String, String> remembered(long id, String lock) {
        String query = "SELECT remembered FROM {schedule} WHERE id = ?" + lock;
        return sql.first(query, row -> StoredJson.map(row.textOrNull()), id).orElse(Map.of());
    }

    /** Removes the schedule and its watermark. */
    public void remove(long id) {
        sql.update("DELETE FROM {state} WHERE schedule_id = ?", id);
        sql.update("DELETE FROM {schedule} WHERE id = ?", id);
    }

    public List<StoredSchedule> all() {
        return sql.list(SELECT + "ORDER BY id", ScheduleStore::read);
    }

    public List<StoredSchedule> declared() {
        return sql.list(SELECT + "WHERE declared_name IS NOT NULL", ScheduleStore::read);
    }

    public StoredSchedule get(long id) {
        return find(id, "");
    }

    /** The schedule, locked until the transaction ends. */
    public StoredSchedule lock(long id) {
        return find(id, " {for update}");
    }

    private StoredSchedule find(long id, String lock) {
        return sql.first(SELECT + "WHERE id = ?" + lock, ScheduleStore::read, id)
                .orElseThrow(() -> new UsageException("There is no schedule %d. See schedule:list.".formatted(id)));
    }

    /** The schedules whose slot has come and that have no pending or running job. */
    public List<StoredSchedule> due(Instant by) {
        return sql.list(SELECT + DUE_AND_IDLE, ScheduleStore::read, by);
    }

    /** Locks those of the schedules that are still due. One that another process holds is that process's to deal with. */
    public List<StoredSchedule> lockDue(Collection<Long> ids, Instant by) {
        return sql.list(
                SELECT + "WHERE id IN (" + SqlSession.ids(ids) + ") AND enabled = TRUE AND next_run <= ? {skip locked}",
                ScheduleStore::read,
                by);
    }

    private static StoredSchedule read(ResultRow row) throws SQLException {
        return new StoredSchedule(
                row.number(),
                row.textOrNull(),
                new Settings(
                        row.text(),
                        row.text(),
                        row.text(),
                        row.text(),
                        row.text(),
                        row.flag(),
                        Missed.valueOf(row.text()),
                        row.text()),
                row.flag(),
                row.instant(),
                row.instantOrNull(),
                row.number());
    }
}
