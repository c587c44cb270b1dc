package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;

/** Jobs that do nothing, numbered from 1. Each contestant queues its own, and shows those it completed as {@code history}. */
final class EmptyJobs implements Task {
    static final String SPAN = "SELECT max(ended_at) - min(started_at) FROM history";

    @Override
    public Map<String, String> prepare(Arena arena) {
        return Map.of();
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        arena.database.digest("history", Shape.IDS).require(arena.inputs.digest(Data.of(Shape.IDS), arena.rows));
    }
}
