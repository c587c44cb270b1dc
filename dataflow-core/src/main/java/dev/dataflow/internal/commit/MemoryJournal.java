package dev.dataflow.internal.commit;

import dev.dataflow.Checkpoint;
import dev.dataflow.Journal;
import dev.dataflow.Rejection;
import java.sql.Connection;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The journal of a run outside the job store: it keeps no checkpoint, and hands each rejection to a listener. */
public record MemoryJournal(Consumer<Rejection> listener) implements Journal {

    @Override
    public Checkpoint start() {
        return Checkpoint.START;
    }

    @Override
    public boolean shares(DataSource dataSource) {
        return false;
    }

    @Override
    public Transaction begin() {
        return new Transaction() {
            private List<Rejection> recorded = List.of();

            @Override
            public Connection connection() {
                throw new IllegalStateException("A journal in memory has no connection.");
            }

            @Override
            public void record(Checkpoint checkpoint, List<Rejection> rejections) {
                recorded = rejections;
            }

            @Override
            public void commit() {
                recorded.forEach(listener);
            }

            @Override
            public void close() {}
        };
    }
}
