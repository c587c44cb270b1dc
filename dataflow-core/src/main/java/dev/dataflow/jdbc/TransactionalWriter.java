package dev.dataflow.jdbc;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.WriterTraits;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.RejectionReasons;
import java.sql.Connection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link SqlWrite} in each batch's transaction. On the job store's data source it writes each item exactly once.
 *
 * @param <T> the type of the items
 */
public final class TransactionalWriter<T> implements BatchWriter<T> {
    private final DataSource dataSource;
    private final SqlWrite<T> write;
    private final boolean idempotent;
    private @Nullable RefusalSearch search;

    TransactionalWriter(DataSource dataSource, SqlWrite<T> write, boolean idempotent) {
        this.dataSource = dataSource;
        this.write = write;
        this.idempotent = idempotent;
    }

    /** Declares that writing a batch twice does no harm, so that a crashed job resumes on any data source. */
    public TransactionalWriter<T> idempotent() {
        return new TransactionalWriter<>(dataSource, write, true);
    }

    /** The batch size is left to the engine, since nothing is known of the statements' speed. */
    @Override
    public WriterTraits<T> traits() throws Exception {
        return BatchWriter.super
                .traits()
                .withGuarantee(idempotent ? Guarantee.AT_LEAST_ONCE : Guarantee.NEVER_RERUN)
                .inTransactionOf(dataSource)
                .withBatchSize(0);
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        Connection connection = batch.connection(dataSource);
        if (search == null) {
            search = new RefusalSearch(JdbcDialect.of(connection));
        }
        JdbcDialect dialect = search.dialect;
        List<T> items = Collections.unmodifiableList(batch.items());
        Map<Integer, Runnable> undoByStart = new HashMap<>();
        batch.onRollback(() -> undoByStart.values().forEach(Runnable::run));
        RefusalSearch.Attempt attempt = (from, to) -> {
            // The search may roll back what it has written, and write the same ranges again.
            Optional.ofNullable(undoByStart.remove(from)).ifPresent(Runnable::run);
            undoByStart.put(from, write.writeUndoably(connection, items.subList(from, to)));
        };
        search.write(
                connection,
                items.size(),
                attempt,
                (index, failure) -> RejectionReasons.reject(batch::reject, index, failure, dialect));
    }
}
