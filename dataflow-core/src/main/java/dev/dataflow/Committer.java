package dev.dataflow;

import dev.dataflow.Checkpoint.Recovery;
import java.sql.SQLException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives a batch to the writers, counts its outcomes, and commits rows, rejections and the checkpoint together. */
final class Committer {
    private static final int REJECTIONS_KEPT = 1_000;
    private static final int PREVIEW_ITEMS = 10;
    private static final long PROGRESS_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Plan plan;
    private final Journal journal;
    private final Safety safety;
    private final Map<String, String> settled;
    private final Meters meters;
    private final BatchSize batchSize;
    private final RejectionWatch watch;
    private final List<Rejection> firstRejections = new ArrayList<>();
    private final List<String> preview = new ArrayList<>();
    private volatile Counts counts;
    private @Nullable Position position;
    private long withheld;
    private long storedAt = System.nanoTime() - PROGRESS_NANOS;

    Committer(Plan plan, Journal journal, Safety safety, RunState state, Meters meters) {
        Counts before = state.start.counts();
        this.meters = meters;
        this.plan = plan;
        this.journal = journal;
        this.safety = safety;
        this.settled = state.settled;
        this.counts = before;
        this.position = plan.reader().position();
        this.batchSize = new BatchSize(plan);
        this.watch = new RejectionWatch(plan.limits(), before.rejected());
    }

    /** Returns the position up to which the reader may now acknowledge its items, if there is one. */
    @Nullable
    Position commit(List<Outcome> outcomes) {
        try (BatchTransaction transaction = new BatchTransaction(journal)) {
            for (int writer = 0; writer < plan.writers().size(); writer++) {
                write(writer, outcomes, transaction);
            }
            long start = System.nanoTime();
            record(outcomes, transaction);
            timeWriters(System.nanoTime() - start);
        } catch (SQLException e) {
            throw commitFailure(e);
        }
        watch.check();
        // What a file writer has taken is not safe before it finishes, and a dry run has kept nothing.
        return safety.publishesAtEnd() ? null : position;
    }

    private void write(int writer, List<Outcome> outcomes, BatchTransaction transaction) throws SQLException {
        List<Outcome> offered = offeredTo(writer, outcomes);
        if (offered.isEmpty()) {
            return;
        }
        List<Object> items = new Values(offered);
        Batch<Object> batch = new Batch<>(items, index -> new Batch.Claim(offered.get(index), writer, ""), transaction);
        meters.writer(writer).items += items.size();
        long start = System.nanoTime();
        try {
            plan.writers().get(writer).writeAll(batch);
        } catch (Exception e) {
            blame(writer, offered);
            Outcome reached = offered.get(Math.min(batch.attempted(), offered.size() - 1));
            if (writer == plan.writers().size() - 1 && batch.attempted() > 0 && !transaction.isUsed()) {
                keepWhatWasWritten(outcomes, reached, transaction);
            }
            throw writeFailure(writer, reached, e);
        }
        long elapsed = System.nanoTime() - start;
        meters.writer(writer).add(elapsed);
        batchSize.took(items.size(), elapsed * plan.writers().size());
        blame(writer, offered);
    }

    private static List<Outcome> offeredTo(int writer, List<Outcome> outcomes) {
        for (Outcome outcome : outcomes) {
            if (!outcome.goesTo(writer)) {
                return outcomes.stream().filter(each -> each.goesTo(writer)).toList();
            }
        }
        return outcomes;
    }

    /** A view, since copying the items would be a good part of the engine's cost for each. */
    private static final class Values extends AbstractList<Object> implements RandomAccess {
        private final List<Outcome> outcomes;

        Values(List<Outcome> outcomes) {
            this.outcomes = outcomes;
        }

        @Override
        public Object get(int index) {
            return outcomes.get(index).value();
        }

        @Override
        public int size() {
            return outcomes.size();
        }
    }

    /** Shares out time that the writers spent together. */
    void timeWriters(long nanos) {
        for (int writer = 0; writer < plan.writers().size(); writer++) {
            meters.writer(writer).add(nanos / plan.writers().size());
        }
    }

    private void blame(int writer, List<Outcome> offered) {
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
            record(outcomes.subList(0, end), transaction);
        }
    }

    private void record(List<Outcome> outcomes, BatchTransaction transaction) throws SQLException {
        List<Rejection> rejections = new ArrayList<>();
        long read = 0;
        long live = 0;
        for (Outcome outcome : outcomes) {
            watch.see(outcome);
            read += outcome.last ? 1 : 0;
            if (outcome.isRefused()) {
                rejections.add(outcome.toRejection());
            } else if (outcome.isLive()) {
                live++;
            }
        }
        long written = plan.writers().isEmpty() ? withhold(outcomes, live) : live;
        int all = outcomes.size();
        Counts total = counts.plus(
                new Counts(read, all - read, written, all - written - rejections.size(), rejections.size()));
        Outcome last = outcomes.get(all - 1);
        // In the middle of a huge expansion there is no place in the source to go on from.
        Position reached = last.last ? last.after : null;
        if (!rejections.isEmpty() || transaction.isUsed() || !mayPutOffCheckpoint()) {
            transaction.commit(checkpoint(total, reached), rejections);
            storedAt = System.nanoTime();
        }
        counts = total;
        position = reached;
        firstRejections.addAll(
                rejections.subList(0, Math.min(rejections.size(), REJECTIONS_KEPT - firstRejections.size())));
    }

    /** A run that would start again anyway stores its checkpoint only to show progress, and once more at its end. */
    private boolean mayPutOffCheckpoint() {
        return safety.ofOutput() == Guarantee.ALL_OR_NOTHING
                && !plan.writers().isEmpty()
                && System.nanoTime() - storedAt < PROGRESS_NANOS;
    }

    private long withhold(List<Outcome> outcomes, long live) {
        withheld += live;
        outcomes.stream()
                .filter(Outcome::isLive)
                .limit((long) PREVIEW_ITEMS - preview.size())
                .forEachOrdered(outcome -> preview.add(ItemJson.write(outcome.value())));
        return 0;
    }

    private Checkpoint checkpoint(Counts total, @Nullable Position reached) {
        String encoded = reached != null && safety.resumable() ? reached.encode() : null;
        return new Checkpoint(total, encoded, safety.recovery(total, encoded != null), safety.guarantee(), settled);
    }

    /** Commits the current checkpoint once more. That also proves that this attempt still owns its job. */
    void confirm() {
        store(checkpoint(counts, position));
    }

    void forbidRerun() {
        store(new Checkpoint(counts, null, Recovery.MANUAL, safety.guarantee(), settled));
    }

    private void store(Checkpoint checkpoint) {
        try (BatchTransaction transaction = new BatchTransaction(journal)) {
            transaction.commit(checkpoint, List.of());
        } catch (SQLException e) {
            throw commitFailure(e);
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

    private DataflowException commitFailure(SQLException cause) {
        return new DataflowException(
                "The batch after item %d could not be committed: %s".formatted(counts.read(), Faults.describe(cause)),
                cause);
    }

    int batchSize() {
        return batchSize.current();
    }

    Counts counts() {
        return counts;
    }

    /** In a dry run, how many items would have gone on. */
    long withheld() {
        return withheld;
    }

    List<Rejection> firstRejections() {
        return firstRejections;
    }

    List<String> preview() {
        return preview;
    }
}
