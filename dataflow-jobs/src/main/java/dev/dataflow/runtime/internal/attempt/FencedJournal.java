package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.DataflowType;
import dev.dataflow.Guarantee;
import dev.dataflow.JobContext;
import dev.dataflow.Journal;
import dev.dataflow.Progress;
import dev.dataflow.Rejection;
import dev.dataflow.RowCounts;
import dev.dataflow.internal.DefaultMethod;
import dev.dataflow.internal.HeldConnections;
import dev.dataflow.job.Job;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.database.BorrowedConnection;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.LogStore;
import dev.dataflow.runtime.internal.store.RejectionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Stores an attempt's checkpoints and rejections, and refuses them once the attempt has lost its lease. */
final class FencedJournal implements Journal {
    private static final DefaultMethod FINAL_ACTION =
            new DefaultMethod(DataflowType.class, "finalAction", Object.class, JobContext.class);

    private final WorkerContext context;
    private final Attempt attempt;
    private final boolean lacksFinalAction;
    private final JobWatermark watermark;
    private final GuardedWatcher watch;
    private final MissingParentTracker parents;
    private volatile @Nullable Checkpoint last;
    private volatile Map<String, String> finalActionNotes = Map.of();
    private volatile boolean lostConnection;

    FencedJournal(WorkerContext context, RunningJob job, RegisteredType.WithOptions type, GuardedWatcher watch) {
        this.lacksFinalAction = FINAL_ACTION.isInheritedBy(type.type());
        this.watch = watch;
        this.context = context;
        this.attempt = job.attempt();
        this.watermark = job.watermark();
        this.parents = new MissingParentTracker(job);
    }

    @Override
    public Checkpoint start() {
        return attempt.stored.checkpoint();
    }

    @Override
    public boolean shares(DataSource dataSource) {
        return context.database().isOn(dataSource);
    }

    @Override
    public boolean followsKeys() {
        return parents.applies();
    }

    @Override
    public Transaction begin() throws SQLException {
        if (attempt.isDisowned()) {
            throw attempt.disown();
        }
        HeldConnections.requireSpare(context.database().dataSource());
        return new Fenced(context.database().lend(attempt.lease.owner()));
    }

    /** Records that the final action starts. This also proves that the attempt still owns its job. */
    void forbidRerun(Counts total, @Nullable RowCounts rows, List<String> outputs, Map<String, String> remembered)
            throws SQLException {
        Checkpoint before = Objects.requireNonNullElseGet(last, this::start);
        Guarantee guarantee = attempt.stored.isSplit() ? attempt.stored.job().guarantee() : before.guarantee();
        finalActionNotes = StoredJob.finalActionNotes(outputs, remembered);
        try (Transaction transaction = begin()) {
            transaction.record(
                    new Checkpoint(total, null, Checkpoint.Recovery.MANUAL, guarantee, before.settled(), rows),
                    List.of());
            attempt.rerunnable = false;
            transaction.commit();
        }
    }

    boolean lostConnection() {
        return lostConnection;
    }

    /**
     * Whether the job has nothing to do after its dataflow. One that must not overlap with another still has its reader to
     * close.
     */
    private boolean endsWithDataflow() {
        StoredJob stored = attempt.stored;
        return lacksFinalAction
                && stored.isOrdinaryRun()
                && stored.job().parentId() == null
                && stored.job().scheduleId() == null
                && attempt.type.policy().concurrency() == 0
                && !watermark.isUsed();
    }

    private final class Fenced implements Transaction {
        private final BorrowedConnection session;
        private @Nullable Checkpoint recorded;
        private int rejected;
        private @Nullable Job completed;
        private List<LogStore.Entry> lines = List.of();

        Fenced(BorrowedConnection session) {
            this.session = session;
        }

        @Override
        public Connection connection() {
            return session.connection();
        }

        @Override
        public void record(Checkpoint checkpoint, List<Rejection> rejections) {
            record(checkpoint, rejections, /* ends= */ false);
        }

        @Override
        public void recordLast(Checkpoint checkpoint) {
            record(checkpoint, List.of(), endsWithDataflow());
        }

        private void record(Checkpoint checkpoint, List<Rejection> rejections, boolean ends) {
            Progress progress = attempt.progress();
            Map<String, String> notices = attempt.notices.byTopic();
            List<LogStore.Entry> lastLines = ends ? attempt.log.tryClose() : null;
            if (lastLines != null) {
                completed = attempt.completedBy(checkpoint, notices, progress);
                lines = lastLines;
            }
            Map<String, String> notes = new HashMap<>(watermark.notes());
            notes.putAll(finalActionNotes);
            AttemptStore attempts = new AttemptStore(session.sql());
            Duration lease = context.settings().lease();
            if (!attempts.checkpoint(attempt.lease, checkpoint, notes, progress, notices, lease, completed)) {
                throw attempt.disown();
            }
            new LogStore(session.sql()).append(attempt.lease, lines);
            List<Rejection> masked =
                    rejections.stream().map(attempt.secrets::hide).toList();
            new RejectionStore(session.sql())
                    .add(attempt.lease.jobId(), masked, checkpoint.counts().rejected());
            last = checkpoint;
            recorded = checkpoint;
            rejected = rejections.size();
            attempt.rerunnable = checkpoint.guarantee() != Guarantee.NEVER_RERUN;
        }

        @Override
        public void recordKeys(Supplier<List<KeyedItem>> items) {
            if (rejected > 0 || parents.hasWaiting(session.sql())) {
                parents.record(
                        session.sql(),
                        items,
                        Objects.requireNonNull(recorded).counts().rejected() - rejected + 1);
            }
        }

        @Override
        public void commit() throws SQLException {
            session.commit();
            if (completed != null) {
                attempt.completed(completed);
            }
            attempt.log.stored(lines);
            if (recorded != null) {
                watch.committed(recorded);
            }
        }

        @Override
        public void close() {
            session.close();
            if (session.wasBroken()) {
                lostConnection = true;
            }
        }
    }
}
