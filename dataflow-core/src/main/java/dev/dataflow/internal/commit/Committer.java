package dev.dataflow.internal.commit;

import dev.dataflow.DataflowException;
import dev.dataflow.Position;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.commit.WriterGroup.WriteFailure;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RunMeters;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a batch to the writers, and has the {@link ProgressRecorder} record it in the same transaction. */
public final class Committer {
    private final List<WriterGroup> groups;
    private final int writers;
    private final @Nullable BulkLoad<Object, Object> load;
    private final @Nullable BatchOverlap overlap;
    private final boolean inBackground;
    private final ProgressRecorder recorder;
    private final RunMeters meters;
    final BatchSizer batchSize;

    /** @param load that of the only writer, if it has one; the batches then hold what it has converted */
    public Committer(
            DataflowPlan plan,
            List<WriterPlan> writers,
            @Nullable BulkLoad<Object, Object> load,
            ProgressRecorder recorder,
            RunMeters meters) {
        List<WriterGroup> grouped = WriterGroup.of(writers, plan.steps().size(), recorder.journal);
        boolean background = !writers.isEmpty();
        for (WriterPlan writer : writers) {
            background &= writer.traits().inBackground();
        }
        // With effects, a failure would leave twice as many of them unrecorded.
        BulkLoad.Overlap<Object> beside = load == null || !background || plan.hasEffects() ? null : load.overlap();
        this.groups = load == null ? grouped : List.of(grouped.get(0).through(load::write));
        this.writers = writers.size();
        this.load = load;
        this.overlap = beside == null ? null : new BatchOverlap(beside);
        this.inBackground = background;
        this.recorder = recorder;
        this.meters = meters;
        this.batchSize = new BatchSizer(plan.limits().batchSize(), writers, /* overlapping= */ beside != null);
    }

    /** How many batches may be under way in the background; 0 if they are written on the job's thread. */
    int lanes() {
        return overlap != null ? 2 : inBackground ? 1 : 0;
    }

    void readAhead(PendingBatch batch) {
        if (load != null) {
            load.readAhead(batch.itemsOf(batch.offeredTo(0)));
        }
    }

    /** The place of the only writer. */
    public WriterPlace firstWriter() {
        return groups.get(0).first();
    }

    /**
     * Returns the position up to which the reader may now acknowledge its items, if there is one.
     *
     * @param earlier the batch before, if that may still be under way
     */
    @Nullable
    Position commit(PendingBatch batch, @Nullable BackgroundCommit earlier) {
        if (earlier == null || !commitBeside(batch, earlier)) {
            if (earlier != null) {
                earlier.await();
            }
            commit(batch, groups, 1);
        }
        recorder.checkRejections();
        return recorder.safePosition();
    }

    private boolean commitBeside(PendingBatch batch, BackgroundCommit earlier) {
        List<Outcome> offered = batch.offeredTo(0);
        if (overlap == null || offered.isEmpty() || !overlap.isWorthTrying(earlier)) {
            return false;
        }
        try {
            commit(batch, List.of(groups.get(0).through(overlap.beside(earlier))), 2);
            return true;
        } catch (BatchOverlap.OutOfTurn e) {
            offered.forEach(outcome -> outcome.forgetVerdictOf(firstWriter()));
            return false;
        }
    }

    /** @param atOnce how many batches share the time that this one takes */
    private void commit(PendingBatch batch, List<WriterGroup> turns, int atOnce) {
        long[] nanos = new long[writers];
        int offered = batch.live().size();
        try (BatchTransaction transaction = new BatchTransaction(recorder.journal)) {
            for (int turn = 0; turn < turns.size(); turn++) {
                try {
                    turns.get(turn).write(batch, transaction, nanos);
                } catch (WriteFailure e) {
                    throw failure(e, batch, turn == turns.size() - 1, transaction);
                }
            }
            long start = System.nanoTime();
            recorder.showRejected(batch, transaction);
            recorder.record(batch, transaction);
            meters.addToWriters(System.nanoTime() - start);
        } catch (SQLException e) {
            throw ProgressRecorder.commitFailure(recorder.counts(), e);
        }
        long total = 0;
        for (int writer = 0; writer < writers; writer++) {
            meters.writer(writer).add(nanos[writer] / atOnce);
            total += nanos[writer];
        }
        batchSize.took(offered, total);
        count(batch);
    }

    private void count(PendingBatch batch) {
        for (int writer = 0; writer < writers; writer++) {
            RunMeters.Meter meter = meters.writer(writer);
            meter.items += batch.offeredTo(writer).size();
            for (Outcome outcome : batch.isPlain() ? List.<Outcome>of() : batch.outcomes) {
                WriterPlace refuser = outcome.refusingWriter();
                if (refuser != null && outcome.isMeantFor(writer)) {
                    meter.items += refuser.index() == writer || !refuser.withholdsFrom(writer) ? 1 : 0;
                    meter.rejected += refuser.index() == writer ? 1 : 0;
                }
            }
        }
    }

    private DataflowException failure(
            WriteFailure thrown, PendingBatch batch, boolean ofLastWriter, BatchTransaction transaction)
            throws SQLException {
        // A writer with no transaction cannot take its items back. The checkpoint moves past them, for a retry.
        if (ofLastWriter && !transaction.isUsed() && !(thrown.failure instanceof BatchOverlap.OutOfTurn)) {
            PendingBatch written = batch.before(thrown.reached);
            if (!written.outcomes.isEmpty() && recorder.isIrreversible()) {
                recorder.record(written, transaction);
                count(written);
            }
        }
        return thrown.failure instanceof DataflowException told
                ? told
                : new DataflowException(
                        "'%s' failed at or after %s: %s"
                                .formatted(
                                        thrown.writer.name(), thrown.reached.place(), Faults.describe(thrown.failure)),
                        thrown.failure);
    }
}
