package dev.dataflow;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The end of the chain: cuts the outcomes into batches by number, bytes and age, and has each committed in turn. */
final class Batcher implements Stage {
    private static final int COMMIT_TICKS = 3;

    /** One item of the source commits whole, unless it expands beyond these. */
    private static final int MAX_OUTCOMES = 100_000;

    private static final long MAX_BYTES = 4 * Weigher.BATCH_BYTES;

    private final Committer committer;
    private final Reader<?> reader;
    private final Pulse pulse;
    private final RejectionWatch rejections;
    private final Weigher weigher = new Weigher();
    private final @Nullable RunThreads background;
    private List<Outcome> pending = new ArrayList<>();
    private int whole;
    private long bytes;
    private int cutAt;
    private int batchSize;
    private @Nullable CompletableFuture<@Nullable Position> committing;

    Batcher(Plan plan, Committer committer, Pulse pulse) {
        this.committer = committer;
        this.reader = plan.reader();
        this.pulse = pulse;
        this.rejections = new RejectionWatch(plan.limits(), committer.counts().rejected());
        this.batchSize = committer.batchSize();
        this.cutAt = pulse.ticks();
        boolean overlaps = !plan.writers().isEmpty() && plan.writers().stream().allMatch(Writer::writesInBackground);
        this.background = overlaps ? new RunThreads("writer", 1) : null;
    }

    @Override
    public void accept(Outcome outcome) {
        pending.add(outcome);
        bytes += weigher.weigh(outcome);
        rejections.see(outcome);
        if (outcome.last) {
            whole = pending.size();
            // At a breach, the committer fails the run; no later item should be written before it does.
            if (rejections.isBreached()) {
                cut(whole, false);
            } else if (whole >= batchSize || bytes >= Weigher.BATCH_BYTES || isOverdue()) {
                cut(whole, true);
            }
        } else if (pending.size() - whole >= MAX_OUTCOMES || bytes >= MAX_BYTES) {
            cut(whole > 0 ? whole : pending.size(), true);
        }
    }

    private boolean isOverdue() {
        return pulse.ticks() - cutAt >= COMMIT_TICKS;
    }

    private void cut(int count, boolean mayOverlap) {
        pulse.meters.leave();
        awaitCommit();
        List<Outcome> batch = pending;
        List<Outcome> rest = batch.subList(count, batch.size());
        pending = new ArrayList<>(count);
        pending.addAll(rest);
        bytes = bytes * rest.size() / batch.size();
        rest.clear();
        whole = 0;
        cutAt = pulse.ticks();
        if (background != null && mayOverlap) {
            committing = CompletableFuture.supplyAsync(() -> committer.commit(batch), background);
        } else {
            committed(committer.commit(batch));
        }
    }

    private void awaitCommit() {
        CompletableFuture<@Nullable Position> commit = committing;
        if (commit == null) {
            return;
        }
        try {
            Position position = commit.get();
            committing = null;
            committed(position);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DataflowException("The run was interrupted while a batch was being written.", e);
        }
    }

    private void committed(@Nullable Position position) {
        batchSize = committer.batchSize();
        if (position != null) {
            try {
                reader.committed(position);
            } catch (Exception e) {
                throw new DataflowException(
                        "'%s' failed after a commit: %s".formatted(reader.name(), Faults.describe(e)), e);
            }
        }
    }

    /** Lets the batch that is being written end, so that the run's counts are final. */
    void settle() {
        awaitCommit();
    }

    @Override
    public void nudge() {
        if (committing != null && committing.isDone()) {
            awaitCommit();
        }
        if (whole > 0 && isOverdue()) {
            cut(whole, true);
        }
    }

    /** Commits every item of the source that has arrived whole. */
    @Override
    public void drain() {
        pulse.meters.leave();
        awaitCommit();
        if (whole > 0) {
            cut(whole, false);
        }
    }

    @Override
    public void close() {
        if (background != null) {
            background.close();
        }
    }
}
