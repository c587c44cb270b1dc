package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Position;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.engine.CrashSafety;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RunMeters;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gives a batch to the writers, and has the {@link ProgressRecorder} record it in the same transaction. */
public final class Committer {
    private final DataflowPlan plan;
    private final ProgressRecorder ledger;
    private final CrashSafety safety;
    private final RunMeters meters;
    private final BatchSizer batchSize;

    public Committer(DataflowPlan plan, ProgressRecorder ledger, CrashSafety safety, RunMeters meters) {
        this.plan = plan;
        this.ledger = ledger;
        this.safety = safety;
        this.meters = meters;
        this.batchSize = new BatchSizer(plan);
    }

    /** Returns the position up to which the reader may now acknowledge its items, if there is one. */
    @Nullable
    Position commit(PendingBatch lot) {
        try (BatchTransaction transaction = ledger.begin()) {
            for (int writer = 0; writer < plan.writers().size(); writer++) {
                write(writer, lot, transaction);
            }
            record(lot, transaction);
        } catch (SQLException e) {
            throw ledger.commitFailure(e);
        }
        return accepted();
    }

    /**
     * Commits a batch that the only writer takes by other means. It is rolled back, and false is returned, unless they say
     * that it is written and that its turn has come.
     */
    boolean commitIf(PendingBatch lot, BiPredicate<Batch<Object>, BatchTransaction> written) {
        List<Outcome> offered = lot.offeredTo(0);
        // Rejections count only if the batch does, so until then they are made on stand-ins.
        Map<Integer, Outcome> standIns = new HashMap<>();
        IntFunction<Batch.Claim> claims =
                index -> new Batch.Claim(standIns.computeIfAbsent(index, any -> Outcome.standIn()), 0, "");
        boolean taken = false;
        try (BatchTransaction transaction = ledger.begin()) {
            long start = System.nanoTime();
            taken = written.test(new Batch<>(lot.itemsOf(offered), claims, transaction), transaction);
            if (taken) {
                meters.writer(0).items += offered.size();
                // The other half of that time counts for the batch that it ran beside.
                meters.writer(0).add((System.nanoTime() - start) / 2);
                Batch<Object> real = lot.asBatch(offered, 0, transaction);
                standIns.forEach((index, standIn) -> {
                    if (standIn.isRefused()) {
                        real.reject(index, standIn.reason());
                        offered.get(index).lacksParent = standIn.lacksParent;
                    } else if (standIn.droppedByTarget) {
                        real.filter(index);
                    }
                });
                blame(0, lot, offered);
                record(lot, transaction);
            }
        } catch (SQLException e) {
            // A rollback fails only with its connection, which undoes the batch just as well.
            if (taken) {
                throw ledger.commitFailure(e);
            }
        }
        return taken;
    }

    @Nullable
    Position accepted() {
        ledger.checkRejections();
        return ledger.safePosition();
    }

    private void record(PendingBatch lot, BatchTransaction transaction) throws SQLException {
        long start = System.nanoTime();
        ledger.record(lot, transaction);
        meters.addToWriters(System.nanoTime() - start);
    }

    private void write(int writer, PendingBatch lot, BatchTransaction transaction) throws SQLException {
        List<Outcome> offered = lot.offeredTo(writer);
        if (offered.isEmpty()) {
            return;
        }
        Batch<Object> batch = lot.asBatch(offered, writer, transaction);
        meters.writer(writer).items += offered.size();
        long start = System.nanoTime();
        try {
            plan.writers().get(writer).writeAll(batch);
        } catch (Exception e) {
            blame(writer, lot, offered);
            Outcome reached = offered.get(Math.min(batch.attempted(), offered.size() - 1));
            if (writer == plan.writers().size() - 1 && batch.attempted() > 0 && !transaction.isUsed()) {
                keepWhatWasWritten(lot.outcomes, reached, transaction);
            }
            throw writeFailure(writer, reached, e);
        }
        long elapsed = System.nanoTime() - start;
        meters.writer(writer).add(elapsed);
        batchSize.took(offered.size(), elapsed * plan.writers().size());
        blame(writer, lot, offered);
    }

    private void blame(int writer, PendingBatch lot, List<Outcome> offered) {
        if (lot.isPlain()) {
            return;
        }
        for (Outcome outcome : offered) {
            if (outcome.isRefused()) {
                meters.writer(writer).rejected++;
                outcome.blameWriter(plan.writerName(writer), plan.steps().size(), writer);
            }
        }
    }

    /** A writer with no transaction cannot take its items back, so the checkpoint moves past them: a retry repeats none. */
    private void keepWhatWasWritten(List<Outcome> outcomes, Outcome failed, BatchTransaction transaction)
            throws SQLException {
        int end = outcomes.indexOf(failed);
        while (end > 0 && !outcomes.get(end - 1).last) {
            end--;
        }
        if (end > 0 && safety.ofOutput() == Guarantee.NEVER_RERUN) {
            ledger.record(new PendingBatch(outcomes.subList(0, end), null), transaction);
        }
    }

    private DataflowException writeFailure(int writer, Outcome reached, Exception cause) {
        if (cause instanceof DataflowException told) {
            return told;
        }
        return new DataflowException(
                "'%s' failed at or after %s: %s"
                        .formatted(plan.writerName(writer), reached.place(), Faults.describe(cause)),
                cause);
    }

    int batchSize() {
        return batchSize.current();
    }
}
