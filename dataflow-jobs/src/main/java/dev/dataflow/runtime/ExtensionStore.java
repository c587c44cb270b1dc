package dev.dataflow.runtime;

import dev.dataflow.Batch;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The job store's database, for an extension that keeps tables of its own there. The starter has one as a bean. Any thread
 * may use it; a {@link SqlSession} is valid only during the call or the transaction that gave it.
 */
public interface ExtensionStore {
    /** Creates or updates the part's tables now, or only checks them if {@code dataflow.schema.mode} says so. Call it outside a transaction. */
    void require(SchemaPart part);

    DataSource dataSource();

    /** Runs queries, taking no lock. */
    <T> T read(Function<SqlSession, T> queries);

    /** Runs one statement that commits by itself, in one round trip where the database allows. */
    <T> T statement(Function<SqlSession, T> work);

    /**
     * Runs the work in a transaction of its own, which reads committed rows. After a deadlock it runs again.
     *
     * @param owner a name for {@link #endTransactionsOf}, or null
     */
    <T> T transaction(@Nullable String owner, Function<SqlSession, T> work);

    /** Rolls back what this owner has open in any process, so that one that is frozen keeps no locks. SQLite cannot. */
    void endTransactionsOf(String owner);

    /** This thread's Spring transaction, if it has one on the {@link #dataSource}. */
    Optional<SqlSession> callersTransaction();

    /** The transaction of a dataflow's batch, which the engine commits. See {@link WriterTraits#inTransactionOf}. */
    SqlSession transactionOf(Batch<?> batch) throws SQLException;
}
