package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.Journal;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.engine.Outcome;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The writers that write an item whole or not at all: those on one data source, or any other writer alone. They take
 * their turn together, where the first of them was added.
 *
 * @param dataSource null if an item causes one write at most, or its writes cannot be undone
 */
record WriterGroup(List<Member> members, @Nullable DataSource dataSource) {

    /** Writes a batch, in whichever way. */
    interface Sink {
        void write(WriterBatch<Object> batch) throws Exception;
    }

    record Member(WriterPlace place, Sink sink) {}

    /** A writer has thrown, and so failed the run. */
    static final class WriteFailure extends Exception {
        private static final long serialVersionUID = 1L;

        final transient WriterPlace writer;

        /** The first that may not have been written. */
        final transient Outcome reached;

        final Exception failure;

        WriteFailure(WriterPlace writer, Outcome reached, Exception failure) {
            super(null, null, false, false);
            this.writer = writer;
            this.reached = reached;
            this.failure = failure;
        }
    }

    /** Groups the writers, in the order of their turns. */
    static List<WriterGroup> of(List<WriterPlan> writers, int steps, Journal journal) {
        List<WriterGroup> groups = new ArrayList<>();
        BitSet grouped = new BitSet();
        for (int first = 0; first < writers.size(); first = grouped.nextClearBit(first)) {
            List<WriterTraits.Target> targets = writers.get(first).traits().targets();
            DataSource any = targets.isEmpty() ? null : targets.get(0).dataSource();
            DataSource shared = any != null && worksOnlyIn(any, writers.get(first), journal) ? any : null;
            List<Integer> earlier = new ArrayList<>();
            List<Member> members = new ArrayList<>();
            int writes = 0;
            for (WriterPlan writer : writers.subList(first, writers.size())) {
                if (grouped.get(writer.index())) {
                    earlier.add(writer.index());
                } else if (members.isEmpty() || (shared != null && worksOnlyIn(shared, writer, journal))) {
                    members.add(new Member(
                            new WriterPlace(writer.name(), writer.index(), steps, first, earlier),
                            writer.writer()::writeAll));
                    writes += writer.traits().targets().size();
                    grouped.set(writer.index());
                }
            }
            groups.add(new WriterGroup(members, writes > 1 ? shared : null));
        }
        return groups;
    }

    /** Two data sources that the journal shares have one transaction, as a pool and a proxy of it do. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean worksOnlyIn(DataSource shared, WriterPlan writer, Journal journal) {
        for (WriterTraits.Target target : writer.traits().targets()) {
            DataSource own = target.dataSource();
            if (own != shared && (own == null || !journal.shares(own) || !journal.shares(shared))) {
                return false;
            }
        }
        return !writer.traits().targets().isEmpty();
    }

    WriterPlace first() {
        return members.get(0).place;
    }

    /** This group's only writer, writing by other means. */
    WriterGroup through(Sink sink) {
        return new WriterGroup(List.of(new Member(first(), sink)), dataSource);
    }

    /** Adds each writer's time to its place in {@code nanos}. */
    void write(PendingBatch batch, BatchTransaction transaction, long[] nanos) throws WriteFailure, SQLException {
        List<Outcome> live = dataSource == null ? List.of() : batch.live();
        Savepoint before = dataSource == null || live.isEmpty() ? null : transaction.mark(dataSource);
        for (Member member : members) {
            long start = System.nanoTime();
            give(member, batch, transaction);
            nanos[member.place.index()] += System.nanoTime() - start;
        }
        if (dataSource != null && before != null) {
            boolean torn = live.stream().anyMatch(Outcome::isPartlyWritten);
            transaction.end(dataSource, before, /* undo= */ torn);
            if (torn) {
                writeAgain(live, transaction, nanos);
            }
        }
    }

    private static void give(Member member, PendingBatch pending, BatchTransaction transaction) throws WriteFailure {
        List<Outcome> offered = pending.offeredTo(member.place.index());
        if (!offered.isEmpty()) {
            WriterBatch<Object> batch = pending.asBatch(offered, member.place, transaction);
            try {
                member.sink.write(batch);
            } catch (Exception e) {
                throw new WriteFailure(member.place, offered.get(batch.firstUndone()), e);
            }
        }
    }

    /**
     * Leaves out the refused items. One that may only have clashed with such an item gets a turn alone, in its place. So does
     * one after it that lacked its parent, which that one may be.
     */
    private void writeAgain(List<Outcome> undone, BatchTransaction transaction, long[] nanos)
            throws WriteFailure, SQLException {
        List<Outcome> run = new ArrayList<>();
        boolean clashed = false;
        for (Outcome outcome : undone) {
            boolean clashes = undone.size() > 1 && outcome.wasRefusedFor(Batch.Cause.CONFLICT);
            boolean alone = clashes || (clashed && outcome.wasRefusedFor(Batch.Cause.MISSING_PARENT));
            clashed |= clashes;
            if (outcome.isRefused() && !alone) {
                outcome.refuseWhole();
                continue;
            }
            outcome.forgetVerdictOf(first());
            if (alone) {
                write(new PendingBatch(run, null), transaction, nanos);
                write(new PendingBatch(List.of(outcome), null), transaction, nanos);
                run = new ArrayList<>();
            } else {
                run.add(outcome);
            }
        }
        write(new PendingBatch(run, null), transaction, nanos);
    }
}
