package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;

/**
 * Jobs numbered from 1. Each contestant queues its own, and shows those it completed as {@code history}.
 *
 * @param writing whether each inserts its number into {@code events}
 */
record ManyJobs(boolean writing) implements Task {
    static final String SPAN = "SELECT max(ended_at) - min(started_at) FROM history";

    @Override
    public Map<String, String> prepare(Arena arena) throws SQLException {
        arena.database.execute(
                "CREATE TABLE events (id BIGINT PRIMARY KEY, created_at TIMESTAMPTZ NOT NULL DEFAULT now())");
        return Map.of();
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        Data ids = Data.of(Shape.IDS);
        arena.database.digest("history", Shape.IDS).require(arena.inputs.digest(ids, arena.rows));
        arena.database.digest("events", Shape.IDS).require(arena.inputs.digest(ids, writing ? arena.rows : 0));
        arena.database.execute("DROP TABLE events");
    }
}
