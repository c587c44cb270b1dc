package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.Checkpoint;
import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Journal;
import dev.dataflow.Position;
import dev.dataflow.Rejection;
import dev.dataflow.RowCounts;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.engine.CrashSafety;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.ItemJson;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RejectionLimiter;
import dev.dataflow.internal.engine.RunState;
import dev.dataflow.internal.gather.Conclusion;
import dev.dataflow.internal.gather.Gathering;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Counts what became of each batch's items, and commits its rejections and the checkpoint with it. One thread at a time. */
public final class ProgressRecorder {
    private static final int REJECTIONS_KEPT = 1_000;
    private static final int ITEMS_PREVIEWED = 10;
    private static final long PROGRESS_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** The first few items that a dry run would have written. */
    public final List<String> preview = new ArrayList<>();

    /** Set once the writers are prepared, if the journal wants keys and they have any. */
    public @Nullable ItemKeys keys;

    /** Set before the first batch, if the run is of a kind that can end with its last. */
    public @Nullable LastBatch lastBatch;

    private final boolean dry;
    private final boolean stored;
    private final boolean grouped;
    private final boolean effects;
    final Journal journal;
    private final Gathering gathering;
    private CrashSafety safety;
    private boolean rerunForbidden;
    private final Map<String, String> settled;
    private final RejectionLimiter watch;
    private final List<Rejection> firstRejections = new ArrayList<>();
    private volatile Counts counts;
    private volatile @Nullable RowCounts rows;
    private long awaitingParent;
    private long previewed;
    private @Nullable Position position;
    private long storedAt = System.nanoTime() - PROGRESS_NANOS;

    public ProgressRecorder(DataflowPlan plan, Journal journal, CrashSafety safety, RunState state) {
        this.dry = state.isDryRun();
        this.stored = state.job().id() != 0;
        this.grouped = plan.grouping() != null;
        this.effects = plan.hasEffects() || plan.reader().traits().hasEffects();
        this.journal = journal;
        this.safety = safety;
        this.settled = state.run().settled;
        this.counts = state.run().start.counts();
        this.rows = state.run().start.rows();
        this.gathering = state.run().gathering;
        this.position = Conclusion.isGathered(state)
                ? () -> state.resumeFrom().orElseThrow()
                : plan.reader().position();
        this.watch = new RejectionLimiter(plan.limits(), counts.rejected());
    }

    void record(PendingBatch batch, BatchTransaction transaction) throws SQLException {
        List<Rejection> rejections = new ArrayList<>();
        long all = 0;
        long read = 0;
        long live = 0;
        long orphans = 0;
        if (batch.isPlain() && !grouped) {
            watch.see(batch.outcomes.get(0));
            all = batch.outcomes.size();
            read = all;
            live = all;
        } else {
            for (Outcome outcome : batch.outcomes) {
                watch.see(outcome);
                all += outcome.count();
                read += outcome.completed();
                live += outcome.isLive() && !outcome.isDropped() ? outcome.count() : 0;
                if (outcome.isRefused()) {
                    rejections.addAll(outcome.toRejections());
                    orphans += outcome.wasRefusedFor(Batch.Cause.MISSING_PARENT) && keys != null ? 1 : 0;
                }
            }
        }
        if (dry) {
            List<Outcome> passed = batch.live();
            previewed += passed.size();
            passed.stream()
                    .limit(ITEMS_PREVIEWED - preview.size())
                    .forEach(it -> preview.add(ItemJson.write(it.value())));
        }
        long written = dry ? 0 : live;
        Counts total = counts.plus(
                new Counts(read, all - read, written, all - written - rejections.size(), rejections.size()));
        RowCounts totalRows = RowCounts.sum(rows, transaction.rows);
        Outcome last = batch.outcomes.get(batch.outcomes.size() - 1);
        // In the middle of a huge expansion there is no place in the source to go on from.
        Position reached = last.last ? last.after : null;
        if (!rejections.isEmpty() || transaction.isUsed() || !mayPutOffCheckpoint()) {
            ItemKeys known = keys;
            transaction.last = lastBatch != null && last.last && lastBatch.reaches(total, reached);
            transaction.commit(
                    checkpoint(total, totalRows, reached),
                    rejections,
                    known == null ? null : () -> known.of(batch.outcomes));
            storedAt = System.nanoTime();
        }
        counts = total;
        rows = totalRows;
        awaitingParent += orphans;
        position = reached;
        keepFirst(rejections);
    }

    void showRejected(PendingBatch batch, BatchTransaction transaction) {
        try {
            if (!batch.isPlain()) {
                gathering.showRejected(batch.outcomes, transaction::connection);
            }
        } catch (Exception e) {
            throw commitFailure(counts, e);
        }
    }

    /** Commits what has become of gathered items. */
    public void amend(Counts total, @Nullable RowCounts ofChangeSets, List<Rejection> rejections) {
        RowCounts totalRows = gathering.isAll() ? ofChangeSets : RowCounts.sum(rows, ofChangeSets);
        try (BatchTransaction transaction = new BatchTransaction(journal)) {
            transaction.commit(checkpoint(total, totalRows, position), rejections, null);
        } catch (SQLException e) {
            throw commitFailure(counts, e);
        }
        counts = total;
        rows = totalRows;
        keepFirst(rejections);
    }

    private void keepFirst(List<Rejection> rejections) {
        firstRejections.addAll(
                rejections.subList(0, Math.min(rejections.size(), REJECTIONS_KEPT - firstRejections.size())));
    }

    /** From now on the run can be resumed, whatever its reader and steps are. */
    public void resumeAtEnd(String unlessKnown) {
        position = canResume() ? position : () -> unlessKnown;
        safety = CrashSafety.GATHERED;
        rerunForbidden = false;
    }

    /** Commits that the next attempt must begin anew, since nothing of this one is kept. */
    public void startOver() {
        safety = new CrashSafety(effects ? Guarantee.NEVER_RERUN : Guarantee.ALL_OR_NOTHING, false, true);
        confirm();
    }

    public boolean canResume() {
        return safety.resumable() && position != null && !rerunForbidden;
    }

    /** Whether a later attempt can find what is recorded. */
    public boolean isStored() {
        return !(journal instanceof MemoryJournal);
    }

    /** Whether running an item again would repeat something. */
    boolean isIrreversible() {
        return safety.ofOutput() == Guarantee.NEVER_RERUN;
    }

    /** A run that would start again anyway stores its checkpoint only to show progress, and once more at its end. */
    private boolean mayPutOffCheckpoint() {
        return safety.ofOutput() == Guarantee.ALL_OR_NOTHING && System.nanoTime() - storedAt < PROGRESS_NANOS;
    }

    /** Fails the run if too many items have been rejected. */
    void checkRejections() {
        watch.check(stored && canResume() && (effects || gathering.writes() == 0));
    }

    /** The position up to which the reader may acknowledge its items, if there is one. */
    @Nullable
    Position safePosition() {
        // What a file writer has taken is not safe before it finishes, and a dry run has kept nothing.
        return safety.publishesAtEnd() ? null : position;
    }

    private Checkpoint checkpoint(Counts total, @Nullable RowCounts totalRows, @Nullable Position reached) {
        if (rerunForbidden) {
            return new Checkpoint(total, null, Recovery.MANUAL, safety.guarantee(), settled, totalRows);
        }
        String encoded = reached != null && safety.resumable() ? reached.encode() : null;
        return new Checkpoint(
                total, encoded, safety.recovery(total, encoded != null), safety.guarantee(), settled, totalRows);
    }

    /** Commits the current checkpoint once more. That also proves that this attempt still owns its job. */
    public void confirm() {
        store(checkpoint(counts, rows, position), journal);
    }

    /** Holds for all later checkpoints too. The dataflow's guarantee stays what its parts declare. */
    public void forbidRerun() {
        rerunForbidden = true;
        confirm();
    }

    public static void store(Checkpoint checkpoint, Journal journal) {
        try (BatchTransaction transaction = new BatchTransaction(journal)) {
            transaction.commit(checkpoint, List.of(), null);
        } catch (SQLException e) {
            throw commitFailure(checkpoint.counts(), e);
        }
    }

    static DataflowException commitFailure(Counts counts, Exception cause) {
        return new DataflowException(
                "The batch after item %d could not be committed: %s".formatted(counts.read(), Faults.describe(cause)),
                cause);
    }

    public Counts counts() {
        return counts;
    }

    public @Nullable RowCounts rows() {
        return rows;
    }

    /** Whether later jobs will try again all that was rejected. */
    public boolean rejectedOnlyEarlyRows() {
        return awaitingParent == counts.rejected();
    }

    public List<Rejection> firstRejections() {
        return firstRejections;
    }

    /** How many items a dry run would have written. */
    public long previewed() {
        return previewed;
    }
}
