package dev.dataflow.runtime.internal.database;

import dev.dataflow.Batch;
import dev.dataflow.runtime.DueJobs;
import dev.dataflow.runtime.ExtensionStore;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.runtime.SqlSession;
import dev.dataflow.runtime.internal.store.NewJob;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What extensions may do with the job store's database.
 *
 * @param declared the parts whose tables the database sees to by itself
 * @param preparation {@link Migrations#update} or {@link Migrations#validate}, for any other part
 */
public record StoreAccess(
        StoreDatabase database, List<SchemaPart> declared, BiConsumer<Migrations, StoreDatabase> preparation)
        implements ExtensionStore, DueJobs {
    @Override
    public void require(SchemaPart part) {
        database.prepare();
        if (!declared.contains(part)) {
            preparation.accept(new Migrations(List.of(part)), database);
        }
    }

    @Override
    public DataSource dataSource() {
        return database.dataSource();
    }

    @Override
    public <T> T read(Function<SqlSession, T> queries) {
        return database.read(queries::apply);
    }

    @Override
    public <T> T statement(Function<SqlSession, T> work) {
        return database.statement(work::apply);
    }

    @Override
    public <T> T transaction(@Nullable String owner, Function<SqlSession, T> work) {
        return database.as(owner, () -> database.transaction(work::apply));
    }

    @Override
    public void endTransactionsOf(String owner) {
        database.endSessionOf(owner);
    }

    @Override
    public Optional<SqlSession> callersTransaction() {
        return Optional.ofNullable(database.callers());
    }

    @Override
    public SqlSession transactionOf(Batch<?> batch) throws SQLException {
        database.prepare();
        return database.sqlOn(batch.connection(dataSource()));
    }

    @Override
    public void onPending(Consumer<List<Long>> listener) {
        database.announceTo(listener);
    }

    @Override
    public List<DueJob> among(List<Long> ids) {
        // The status is spelled so that the planner takes the primary key.
        return due(
                "WHERE id IN (" + SqlSession.ids(ids) + ") AND COALESCE(status, '') = 'PENDING' AND run_at <= {now}");
    }

    @Override
    public List<DueJob> first(int limit) {
        return due("{by job_due} WHERE status = 'PENDING' AND run_at <= {now} ORDER BY priority DESC, run_at, id LIMIT "
                + limit);
    }

    private List<DueJob> due(String condition) {
        return read(sql -> sql.list(
                "SELECT id, type FROM {job} j " + condition,
                row -> new DueJob(row.number(), NewJob.undoneType(row.text()))));
    }
}
