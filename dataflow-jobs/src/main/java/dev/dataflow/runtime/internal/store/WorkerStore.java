package dev.dataflow.runtime.internal.store;

import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Duration;
import java.util.List;

/** Stores which workers are alive. One row's lease covers all of a worker's jobs, so a heartbeat waits on none of them. */
public record WorkerStore(StoreSql sql) {

    /** Renews the worker's lease, and enters the worker if it is new or was given up for dead. */
    public void beat(String name, List<String> types, int concurrency, Duration lease) {
        String renew = "UPDATE {worker} SET heartbeat_at = {now}, lease_until = {now} + ? WHERE name = ?";
        if (sql.update(renew, lease.toMillis(), name) == 0) {
            sql.update("""
                    INSERT INTO {worker} (name, types, concurrency, started_at, heartbeat_at, lease_until)
                    VALUES (?, ?, ?, {now}, {now}, {now} + ?)""", name, String.join(" ", types), concurrency, lease.toMillis());
        }
    }

    public List<String> expired() {
        return sql.list("SELECT name FROM {worker} WHERE lease_until < {now}", ResultRow::text);
    }

    public void removeIfExpired(String name) {
        String lock = "SELECT name FROM {worker} WHERE name = ? AND lease_until < {now} {skip locked}";
        sql.first(lock, ResultRow::text, name).ifPresent(this::remove);
    }

    public void remove(String name) {
        sql.update("DELETE FROM {worker} WHERE name = ?", name);
    }
}
