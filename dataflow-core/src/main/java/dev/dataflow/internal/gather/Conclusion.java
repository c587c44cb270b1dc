package dev.dataflow.internal.gather;

import dev.dataflow.Counts;
import dev.dataflow.DataflowException;
import dev.dataflow.Rejection;
import dev.dataflow.RowCounts;
import dev.dataflow.internal.Causes;
import dev.dataflow.internal.commit.ProgressRecorder;
import dev.dataflow.internal.engine.RejectionLimiter;
import dev.dataflow.internal.engine.RunLimits;
import dev.dataflow.internal.engine.RunState;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * Checks a run's gathered changes, and then holds or applies them. The mark that they are applied commits with them, in the
 * target's database, so the journal is told afterwards, by whichever attempt finds that mark.
 */
public final class Conclusion {
    /** The position of a run that has gathered all its rows from a reader that has none to give. */
    public static final String NO_POSITION = "gathered";

    /** The items that count as written once the changes are applied. */
    private static final String GATHERED = Gathering.TOPIC + "gathered";

    private static final String RECORDED = Gathering.TOPIC + "recorded";
    private static final String DONE = Gathering.TOPIC + "done";
    private static final int REJECTIONS_PER_COMMIT = 2_000;

    private static final int TRIES = 5;

    private final RunState state;
    private final RunLimits limits;
    private final ProgressRecorder recorder;
    private final Gathering gathering;
    private final Map<String, String> settled;
    private final LateRejections late = new LateRejections();
    private final Map<String, String> objections = new LinkedHashMap<>();
    private final List<GatheredChanges.Review> reviews = new ArrayList<>();
    private boolean mayBeApplied;

    public Conclusion(RunState state, RunLimits limits, ProgressRecorder recorder) {
        this.state = state;
        this.limits = limits;
        this.recorder = recorder;
        this.gathering = state.run().gathering;
        this.settled = state.run().settled;
        this.mayBeApplied = isGathered(state);
    }

    /** Whether an earlier attempt has read the source to its end. */
    public static boolean isGathered(RunState state) {
        return state.run().settled.containsKey(GATHERED);
    }

    /** Whether an earlier attempt has also applied the changes, and told the journal all about them. */
    public static boolean isDone(RunState state) {
        return state.run().settled.containsKey(DONE);
    }

    /** Gives the reason why the changes are held, if they are. */
    @SuppressWarnings("ReferenceEquality")
    public Optional<String> reach() throws Exception {
        List<GatheredChanges> all = new ArrayList<>();
        for (Gathering.Member member : gathering.members) {
            if (member.changes().isReady()) {
                all.add(member.changes());
            }
        }
        if (all.isEmpty()) {
            return Optional.empty();
        }
        if (gathering.isAll() && !state.isDryRun()) {
            resumeFromHere();
        }
        List<GatheredChanges> open = new ArrayList<>();
        for (GatheredChanges changes : all) {
            changes.applied(late).ifPresentOrElse(reviews::add, () -> open.add(changes));
        }
        mayBeApplied = !reviews.isEmpty();
        for (GatheredChanges changes : open) {
            objections.putAll(changes.check());
        }
        while (objections.isEmpty() && !open.isEmpty() && !state.isDryRun()) {
            DataSource first = open.get(0).dataSource();
            List<GatheredChanges> together = open.stream()
                    .filter(changes -> changes.dataSource() == first)
                    .toList();
            applyDespiteDeadlocks(together);
            open.removeAll(objections.isEmpty() ? together : List.of());
        }
        LateRejections foreseen = state.isDryRun() ? late : new LateRejections();
        for (GatheredChanges changes : open) {
            reviews.add(changes.show(objections, foreseen));
        }
        return record();
    }

    /** Has a later attempt skip the source. The checkpoint also proves that this one still owns its job. */
    private void resumeFromHere() {
        Counts counts = recorder.counts();
        long waiting = Long.parseLong(settled.computeIfAbsent(GATHERED, any -> Long.toString(counts.written())));
        recorder.resumeAtEnd(NO_POSITION);
        // A held job has counted them as filtered.
        recorder.amend(
                settled.containsKey(RECORDED) ? counts : moved(counts, waiting - counts.written(), 0), null, List.of());
    }

    private static Counts moved(Counts counts, long toWritten, long toRejected) {
        return new Counts(
                counts.read(),
                counts.added(),
                counts.written() + toWritten,
                counts.filtered() - toWritten - toRejected,
                counts.rejected() + toRejected);
    }

    /** The application, or another job, may lock the same rows in another order. */
    private void applyDespiteDeadlocks(List<GatheredChanges> together) throws Exception {
        int known = late.size();
        for (int tries = 1; ; tries++) {
            try {
                together.get(0).inTransaction(connection -> apply(connection, together));
                return;
            } catch (DataflowException e) {
                boolean deadlock = Causes.first(e, SQLException.class)
                        .map(SQLException::getSQLState)
                        .filter(code -> code.equals("40001") || code.equals("40P01"))
                        .isPresent();
                if (!deadlock || tries == TRIES) {
                    throw e;
                }
                late.entries().subList(known, late.size()).forEach(entry -> late.remove(entry.item()));
            }
        }
    }

    private void apply(Connection connection, List<GatheredChanges> together) throws Exception {
        int before = late.size();
        List<GatheredChanges.Review> made = new ArrayList<>();
        int known;
        do {
            // An item that one table refuses must leave the others too.
            if (!made.isEmpty()) {
                connection.rollback();
                made.clear();
            }
            known = late.size();
            for (GatheredChanges changes : together) {
                made.add(changes.apply(connection, late));
            }
        } while (late.size() > known && gathering.mayTearItems());
        made.forEach(review -> objections.putAll(review.objections()));
        if (objections.isEmpty()) {
            checkLimits();
            together.get(0).remember(connection, late.entries().subList(before, late.size()));
            if (state.isStopping()) {
                throw new InterruptedException();
            }
            // A commit that seems to fail may have gone through.
            mayBeApplied = true;
            connection.commit();
            reviews.addAll(made);
        }
    }

    private void checkLimits() {
        if (late.size() > 0) {
            List<LateRejections.Entry> entries = late.entries();
            long lines = entries.stream()
                    .mapToLong(entry -> gathering.receipts.rejections(entry).size())
                    .sum();
            RejectionLimiter.checkAtEnd(
                    limits,
                    moved(recorder.counts(), -lines, lines),
                    false,
                    gathering.receipts.rejections(entries.get(0)));
        }
    }

    private Optional<String> record() {
        RowCounts rows = reviews.stream().map(GatheredChanges.Review::rows).reduce(null, RowCounts::sum);
        String why = String.join(" ", objections.values());
        if (!objections.isEmpty() && !state.isDryRun()) {
            recorder.amend(moved(recorder.counts(), -recorder.counts().written(), 0), rows, List.of());
            gathering.noteHeld();
            return Optional.of(why);
        }
        if (!objections.isEmpty()) {
            state.notice("Dry run: the job would be held. " + why);
        }
        recordRejections();
        long dropped = reviews.stream()
                .mapToLong(GatheredChanges.Review::dropped)
                .max()
                .orElse(0);
        settled.put(DONE, "");
        recorder.amend(
                moved(recorder.counts(), -Math.min(dropped, recorder.counts().written()), 0), rows, List.of());
        return Optional.empty();
    }

    private void recordRejections() {
        List<LateRejections.Entry> entries = late.entries();
        for (int from = Integer.parseInt(settled.getOrDefault(RECORDED, "0"));
                from < entries.size();
                from += REJECTIONS_PER_COMMIT) {
            int to = Math.min(entries.size(), from + REJECTIONS_PER_COMMIT);
            List<Rejection> some = entries.subList(from, to).stream()
                    .flatMap(entry -> gathering.receipts.rejections(entry).stream())
                    .toList();
            settled.put(RECORDED, Integer.toString(to));
            recorder.amend(
                    moved(
                            recorder.counts(),
                            -Math.min(some.size(), recorder.counts().written()),
                            some.size()),
                    null,
                    some);
        }
    }

    /** Ends a run that has applied its changes, or holds them. */
    public void end(boolean held) throws Exception {
        for (Gathering.Member member : gathering.members) {
            member.changes().end(held && recorder.isStored());
        }
    }

    /**
     * Ends a run that has failed or was stopped.
     *
     * @param mayGoOn whether a later attempt is likely to, so that the gathered rows are worth keeping
     */
    public void abandon(boolean mayGoOn) throws Exception {
        if (gathering.writes() == 0 || ((mayGoOn || mayBeApplied) && recorder.isStored() && recorder.canResume())) {
            return;
        }
        if (!mayBeApplied && gathering.isAll() && !state.isDryRun()) {
            // First, since it fails if the job has passed to another worker, whose rows these then are.
            recorder.startOver();
            recordRejections();
            recorder.amend(moved(recorder.counts(), -recorder.counts().written(), 0), null, List.of());
        }
        end(false);
    }
}
