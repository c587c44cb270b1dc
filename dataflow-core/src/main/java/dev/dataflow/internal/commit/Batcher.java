package dev.dataflow.internal.commit;

import dev.dataflow.Counts;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RejectionLimiter;
import dev.dataflow.internal.engine.RunTicker;
import dev.dataflow.internal.engine.Stage;
import java.util.ArrayList;
import java.util.List;

/** The last stage of a run: cuts the items into batches by number, bytes and age. */
public final class Batcher implements Stage {
    private static final int COMMIT_TICKS = 3;

    /** One item of the source commits whole, unless it expands beyond these. */
    private static final int MAX_OUTCOMES = 100_000;

    private static final long MAX_BYTES = 4 * BatchWeigher.BATCH_BYTES;

    private final CommitQueue commits;
    private final RunTicker ticker;
    private final RejectionLimiter rejections;
    private final BatchWeigher weigher = new BatchWeigher();
    private List<Outcome> pending = new ArrayList<>();
    private List<Object> plainItems = new ArrayList<>();
    private long items;
    private int whole;
    private long bytes;
    private int cutAt;
    private int live;

    public Batcher(CommitQueue commits, RejectionLimiter rejections, RunTicker ticker, Counts before) {
        this.items = before.read() + before.added();
        this.commits = commits;
        this.ticker = ticker;
        this.rejections = rejections;

        this.cutAt = ticker.ticks();
    }

    @Override
    public void accept(Outcome outcome) {
        outcome.number = items;
        items += outcome.count();
        pending.add(outcome);
        live += outcome.isLive() ? 1 : 0;
        if (outcome.isPlain()) {
            plainItems.add(outcome.value());
        }
        bytes += weigher.weigh(outcome);
        rejections.see(outcome);
        if (outcome.last) {
            whole = pending.size();
            // At a breach, the recorder fails the run; no later item should be written before it does.
            if (rejections.isBreached()) {
                commits.commitNow(cut(whole));
            } else if (commits.isFull(whole, live) || bytes >= BatchWeigher.BATCH_BYTES || isOverdue()) {
                handOn(whole);
            }
        } else if (pending.size() - whole >= MAX_OUTCOMES || bytes >= MAX_BYTES) {
            handOn(whole > 0 ? whole : pending.size());
        }
    }

    private boolean isOverdue() {
        return ticker.ticks() - cutAt >= COMMIT_TICKS;
    }

    private void handOn(int count) {
        commits.add(cut(count));
    }

    /** Takes the first outcomes, once there is room for another batch. */
    private PendingBatch cut(int count) {
        ticker.meters.leave();
        List<Outcome> batch = pending;
        PendingBatch taken = count == batch.size()
                ? new PendingBatch(batch, plainItems.size() == count ? plainItems : null)
                : new PendingBatch(new ArrayList<>(batch.subList(0, count)), null);
        commits.awaitRoom(taken);
        pending = new ArrayList<>(count);
        pending.addAll(batch.subList(count, batch.size()));
        bytes = bytes * pending.size() / batch.size();
        plainItems = new ArrayList<>(count);
        live = pending.size();
        whole = 0;
        cutAt = ticker.ticks();
        return taken;
    }

    @Override
    public void nudge() {
        commits.collect();
        if (whole > 0 && isOverdue()) {
            handOn(whole);
        }
    }

    /** Commits every item of the source that has arrived whole. */
    @Override
    public void drain() {
        ticker.meters.leave();
        if (whole > 0) {
            commits.commitNow(cut(whole));
        }
        commits.awaitAll();
    }
}
