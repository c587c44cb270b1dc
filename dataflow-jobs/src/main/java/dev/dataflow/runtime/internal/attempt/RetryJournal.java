package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Checkpoint;
import dev.dataflow.DataflowException;
import dev.dataflow.Journal;
import dev.dataflow.Rejection;
import dev.dataflow.runtime.internal.database.BorrowedConnection;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.RejectionStore;
import dev.dataflow.runtime.internal.store.WaitingRows;
import dev.dataflow.runtime.internal.store.WaitingRows.Entry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;

/** The journal of a {@link MissingParentRetry}: marks the rejections that were written, and stores no new ones. */
final class RetryJournal implements Journal {
    private final StoreDatabase database;
    private final RunningJob job;
    private final Map<String, String> settled;
    private final List<Entry> entries;
    private final Set<Long> rejectedAgain = new HashSet<>();
    private final Set<Entry> written = new HashSet<>();
    private int done;

    RetryJournal(StoreDatabase database, RunningJob job, Map<String, String> settled, List<Entry> entries) {
        this.database = database;
        this.job = job;
        this.settled = settled;
        this.entries = entries;
    }

    /** The run's source: the nth item is the nth entry's. */
    Iterator<Rejection> rejections() {
        return entries.stream()
                .map(entry -> database.read(sql -> new RejectionStore(sql).find(entry.jobId(), entry.seq()))
                        .orElseThrow(() -> new DataflowException("Job %d has been purged.".formatted(entry.jobId())))
                        .rejection())
                .iterator();
    }

    boolean wrote(Entry entry) {
        return written.contains(entry);
    }

    @Override
    public Checkpoint start() {
        return Checkpoint.inheriting(settled);
    }

    @Override
    public boolean shares(DataSource dataSource) {
        return database.isOn(dataSource);
    }

    @Override
    public Transaction begin() throws SQLException {
        BorrowedConnection session = database.lend(job.attempt().lease.owner());
        List<Entry> mended = new ArrayList<>();
        return new Transaction() {
            @Override
            public Connection connection() {
                return session.connection();
            }

            @Override
            public void record(Checkpoint checkpoint, List<Rejection> rejections) {
                if (!new JobStore(session.sql()).lock(job.id()).isRunningAt(job.attempt().lease)) {
                    throw job.attempt().disown();
                }
                rejections.forEach(rejection -> rejectedAgain.add(rejection.position()));
                for (; done < checkpoint.counts().read(); done++) {
                    if (!rejectedAgain.contains(done + 1L)) {
                        mended.add(entries.get(done));
                    }
                }
                new WaitingRows(session.sql(), job.sync()).written(mended, job.id());
            }

            @Override
            public void commit() throws SQLException {
                session.commit();
                written.addAll(mended);
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }
}
