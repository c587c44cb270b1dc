package dev.dataflow.runtime.internal.database;

import dev.dataflow.job.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The connection for heartbeats and notifications of new jobs. After any failure, close it and open another. */
public final class HeartbeatConnection implements AutoCloseable {
    private final BorrowedConnection session;
    private Optional<StoreDialect.Announcements> announcements = Optional.empty();

    /** @param patience how long to wait for a server that has stopped answering */
    public HeartbeatConnection(StoreDatabase database, Duration patience) {
        session = database.connectApart();
        try {
            session.connection().setNetworkTimeout(Runnable::run, (int) Math.min(patience.toMillis(), 600_000));
        } catch (SQLException e) {
            session.close();
            throw StoreFailures.of(e);
        }
    }

    /** Whether one can be opened at any time, or else should be taken before the pool runs dry. */
    public static boolean isAlwaysAvailable(StoreDatabase database) {
        return database.hasConnectionsApart();
    }

    /** Commits each statement by itself where it can, so that a process that freezes here holds no lock. */
    public void write(Consumer<StoreSql> statements) {
        if (session.sql().dialect().hasRowLocks()) {
            statements.accept(session.sql());
            return;
        }
        try {
            session.begin(null, false);
            statements.accept(session.sql());
            session.commit();
            session.end();
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    public <T> T read(Function<StoreSql, T> queries) {
        try {
            session.beginReading();
            T result = queries.apply(session.sql());
            session.end();
            return result;
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    /** Listens for new jobs from now on, and returns whether the database can announce them. */
    public boolean listen() {
        try {
            if (announcements.isEmpty()) {
                announcements = session.sql().dialect().listen(session.sql());
            }
            return announcements.isPresent();
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    /** Waits at most this long, and returns whether jobs were announced. Only after {@link #listen} gave true. */
    public boolean awaitNews(Duration longest) {
        try {
            return announcements.orElseThrow().await(longest);
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    @Override
    public void close() {
        try (session) {
            announcements.ifPresent(StoreDialect.Announcements::stop);
        } catch (StoreException lost) {
            // A session that is gone listens no more.
        }
    }
}
