package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.SchemaPart;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The database that holds the store. Nothing connects until it is first used, and then the schema is seen to first. */
public final class StoreDatabase {
    private static final int DEADLOCK_TRIES = 5;
    private static final boolean HAS_HIKARI =
            ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", StoreDatabase.class.getClassLoader());

    private final DataSource given;
    private final DataSource dataSource;
    private final TableNames names;
    private final @Nullable Clock clock;
    private final Consumer<StoreDatabase> preparation;
    private final ThreadLocal<@Nullable String> owner = new ThreadLocal<>();
    private volatile @Nullable StoreDialect dialect;
    private volatile boolean prepared;
    private volatile Consumer<List<Long>> audience = jobIds -> {};

    /** @param preparation what must succeed before the first use, such as {@link Migrations#update} */
    public StoreDatabase(DataSource dataSource, TableNames names, Consumer<StoreDatabase> preparation) {
        this(dataSource, names, preparation, null);
    }

    /** @param clock null for the database's own, which is the only one that several machines agree on */
    public StoreDatabase(
            DataSource dataSource, TableNames names, Consumer<StoreDatabase> preparation, @Nullable Clock clock) {
        this.clock = clock;
        this.given = dataSource;
        this.dataSource = targetOf(dataSource);
        this.names = names;
        this.preparation = preparation;
    }

    /** A database whose job tables, with their default names, are created or updated on first use. */
    public static StoreDatabase of(DataSource dataSource) {
        return new StoreDatabase(dataSource, TableNames.DEFAULT, new Migrations(List.of(SchemaPart.JOBS))::update);
    }

    private static DataSource targetOf(DataSource dataSource) {
        return dataSource instanceof TransactionAwareDataSourceProxy proxy && proxy.getTargetDataSource() != null
                ? proxy.getTargetDataSource()
                : dataSource;
    }

    public DataSource dataSource() {
        return given;
    }

    /** Whether the other data source gives the same connections as the store's. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isOn(DataSource other) {
        return targetOf(other) == dataSource;
    }

    /** Adds someone who hears, after each commit, of the jobs that it left pending. It must neither wait nor throw. */
    public synchronized void announceTo(Consumer<List<Long>> listener) {
        audience = audience.andThen(listener);
    }

    /** Sees to the schema now, if that has not been done. */
    public void prepare() {
        if (!prepared) {
            synchronized (this) {
                if (!prepared) {
                    preparation.accept(this);
                    prepared = true;
                }
            }
        }
    }

    /** Measures elapsed time without asking the database: by the given clock, or else as {@link System#nanoTime}. */
    public long nanoTime() {
        return clock == null ? System.nanoTime() : TimeUnit.MILLISECONDS.toNanos(clock.millis());
    }

    /** The store's time. */
    public Instant now() {
        prepare();
        try (BorrowedConnection session = connect()) {
            return session.sql().now();
        }
    }

    /** Runs queries, taking no lock. */
    public <T> T read(Function<StoreSql, T> queries) {
        prepare();
        try (BorrowedConnection session = connect()) {
            session.beginReading();
            return queries.apply(session.sql());
        }
    }

    /** Runs the work in a transaction of its own, which reads committed rows. After a deadlock it runs again. */
    public <T> T transaction(Function<StoreSql, T> work) {
        prepare();
        for (int tries = 1; ; tries++) {
            try (BorrowedConnection session = connect()) {
                session.begin(owner.get(), false);
                T result = work.apply(session.sql());
                session.commit();
                return result;
            } catch (SQLException e) {
                throw StoreFailures.of(e);
            } catch (StoreException e) {
                if (!StoreFailures.isDeadlock(e) || tries == DEADLOCK_TRIES) {
                    throw e;
                }
            }
        }
    }

    /** As {@link #transaction}, for work without a result. */
    public void change(Consumer<StoreSql> work) {
        transaction(sql -> {
            work.accept(sql);
            return true;
        });
    }

    /** Runs the work in this thread's Spring transaction on the data source, or else in one of its own. */
    public <T> T callersTransaction(Function<StoreSql, T> work) {
        StoreSql callers = callers();
        if (callers == null) {
            return transaction(work);
        }
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    callers.committed();
                }
            });
        }
        return work.apply(callers);
    }

    /** As {@link #read}, but sees what this thread's Spring transaction has written. */
    public <T> T callersRead(Function<StoreSql, T> queries) {
        StoreSql callers = callers();
        return callers == null ? read(queries) : queries.apply(callers);
    }

    /** Runs the work with auto-commit on and nothing around it, so that one statement is one round trip. */
    public <T> T statement(Function<StoreSql, T> work) {
        prepare();
        try (BorrowedConnection session = connect()) {
            if (session.sql().dialect().hasRowLocks()) {
                return work.apply(session.sql());
            }
        }
        // Only a transaction waits its turn for a lock on the whole database.
        return transaction(work);
    }

    @Nullable
    StoreSql callers() {
        if (TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                && holder.getConnectionHandle() != null) {
            prepare();
            try {
                return holder.getConnection().getAutoCommit() ? null : sqlOn(holder.getConnection());
            } catch (SQLException e) {
                throw StoreFailures.of(e);
            }
        }
        return null;
    }

    /** Marks this thread's transactions during the work, so that {@link #endSessionOf} can end one that is frozen. */
    public <T> T as(@Nullable String name, Supplier<T> work) {
        String before = owner.get();
        owner.set(name);
        try {
            return work.get();
        } finally {
            owner.set(before);
        }
    }

    /** Begins a transaction that users' writers may share. */
    public BorrowedConnection lend(String name) throws SQLException {
        BorrowedConnection session = connect();
        try {
            session.begin(name, true);
            return session;
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Ends every session in which this owner has a transaction open, so that nobody waits for its locks. */
    public void endSessionOf(String name) {
        read(sql -> {
            sql.dialect().endSessionOf(sql, name);
            return true;
        });
    }

    TableNames names() {
        return names;
    }

    /** A session with auto-commit on, whether or not the schema is there. */
    BorrowedConnection connect() {
        return connect(dataSource, () -> {});
    }

    /** As {@link #connect}, but where the pool allows it, on a connection that is not one of the application's. */
    BorrowedConnection connectApart() {
        if (!hasConnectionsApart()) {
            return connect();
        }
        PrivatePool pool = new PrivatePool(dataSource);
        try {
            return connect(pool.dataSource(), pool::close);
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    boolean hasConnectionsApart() {
        return HAS_HIKARI && PrivatePool.canCopy(dataSource);
    }

    private BorrowedConnection connect(DataSource source, Runnable afterwards) {
        Connection connection = borrow(source);
        try {
            BorrowedConnection session = new BorrowedConnection(sqlOn(connection), afterwards);
            connection.setAutoCommit(true);
            return session;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            } catch (SQLException failure) {
                throw StoreFailures.of(failure);
            }
        }
    }

    private static Connection borrow(DataSource source) {
        try {
            return source.getConnection();
        } catch (DataflowException e) {
            throw e;
        } catch (SQLException | RuntimeException e) {
            throw StoreFailures.unreachable(e);
        }
    }

    StoreSql sqlOn(Connection connection) throws SQLException {
        StoreDialect known = dialect;
        if (known == null) {
            known = StoreDialect.of(connection);
            dialect = known;
        }
        return new StoreSql(connection, known, names, audience, clock);
    }
}
