package dev.dataflow.test;

import static org.junit.jupiter.api.Assertions.fail;

import dev.dataflow.Checkpoint;
import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.RunFailedException;
import dev.dataflow.test.internal.CrashPoint;
import dev.dataflow.test.internal.ListDifference;
import dev.dataflow.test.internal.SimulatedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * Crashes a job at every commit in turn, recovers it as a worker would, and compares the outcome with that of an unbroken run.
 *
 * <p>A crash is an {@link Error} from the commit, after which nothing more commits. Unlike a killed process, the run still aborts its
 * writers and closes its reader, so the check does not show whether they clear away what a killed run leaves.
 */
public final class CrashCheck {
    private static final int BATCHES = 8;

    /** Puts the source and the targets into the state in which a run finds them. */
    @FunctionalInterface
    public interface Reset {
        void run() throws Exception;
    }

    private final TestJob job;
    private final Reset reset;
    private final Callable<? extends List<?>> snapshot;
    private final Optional<List<?>> untouched;
    private final TestRun unbroken;
    private final List<?> expected;
    private final Guarantee guarantee;
    private final boolean atomic;

    private CrashCheck(TestJob given, Reset reset, Callable<? extends List<?>> snapshot) throws Exception {
        this.reset = reset;
        this.snapshot = snapshot;
        reset.run();
        untouched = snapshotIfThere();
        SimulatedJob first = given.start(Checkpoint.START);
        unbroken = given.attempt(first);
        atomic = !given.changeSets(first).isEmpty();
        expected = takeSnapshot();
        Guarantee declared = unbroken.checkpoint().guarantee();
        if (declared == null || unbroken.counts().read() == 0) {
            throw new AssertionError(
                    "The job read nothing, so a crash could show nothing. Give its source a few items.");
        }
        guarantee = declared;
        // A test's few items would otherwise be one batch, and no run would resume in the middle.
        job = given.hasBatchSize()
                ? given
                : given.withBatchSize((int) ((unbroken.counts().read() - 1) / BATCHES + 1));
    }

    /**
     * Crashes the job before and after each commit, and once more when it has finished but is not yet known to have. Unless the job has a
     * {@link TestJob#withBatchSize batch size}, its items are committed in about eight batches.
     *
     * @param reset is called before each run, but not between a crash and its recovery
     * @param snapshot gives what the targets hold, in a fixed order, as values with {@code equals}. Leave out what differs from run to run, such as generated ids. It may throw while a target does not exist yet.
     * @throws AssertionError at the first crash whose outcome the dataflow's guarantee does not allow
     */
    public static CrashReport verify(TestJob job, Reset reset, Callable<? extends List<?>> snapshot) throws Exception {
        return new CrashCheck(job, reset, snapshot).crashEverywhere();
    }

    private CrashReport crashEverywhere() throws Exception {
        List<CrashReport.Crash> crashes = new ArrayList<>();
        // The number of commits may depend on time, so it goes on until a run ends before its crash.
        CrashPoint point = CrashPoint.before(1);
        for (boolean crashed = true; crashed; point = point.next()) {
            reset.run();
            SimulatedJob started = job.start(Checkpoint.START);
            started.journal().crashAt(point);
            crashed = job.attemptUntilCrash(started);
            CrashReport.Crash crash = new CrashReport.Crash(
                    crashed ? point.toString() : "after the run's end",
                    started.journal().last().recovery());
            recover(started, crash);
            crashes.add(crash);
        }
        return new CrashReport(guarantee, crashes);
    }

    private void recover(SimulatedJob crashed, CrashReport.Crash crash) throws Exception {
        String place = "The dataflow declares %s, and crashed %s (items committed: %d)."
                .formatted(
                        guarantee,
                        crash.moment(),
                        crashed.journal().last().counts().read());
        if (atomic || guarantee == Guarantee.ALL_OR_NOTHING) {
            requireAllOrNothing(place);
        }
        if (crash.recovery() == Recovery.MANUAL) {
            return;
        }
        place += crash.recovery() == Recovery.RESUME ? " It resumed" : " It started again";
        crashed.journal().recover();
        TestRun recovered;
        try {
            recovered = job.attempt(crashed);
        } catch (RunFailedException e) {
            throw new AssertionError("%s, and failed: %s".formatted(place, e.getMessage()), e);
        }
        Optional<String> fault = differenceFromUnbroken(recovered);
        if (fault.isPresent()) {
            fail(
                    ("%s, and %s. Check that the reader's position is the place after its item, that a step with state declares it, that each"
                                    + " writer's guarantee is true, and that the reset undoes a whole run.")
                            .formatted(place, fault.get()));
        }
    }

    private void requireAllOrNothing(String place) {
        Optional<List<?>> now = snapshotIfThere();
        if (!now.equals(untouched) && !now.equals(Optional.of(expected))) {
            fail(
                    "%s The snapshot is then neither the old nor the new one, but %s. Publish nothing before the writer's finish."
                            .formatted(place, now.map(ListDifference::firstFew).orElse("missing")));
        }
    }

    private Optional<String> differenceFromUnbroken(TestRun recovered) throws Exception {
        // NEVER_RERUN starts again only before its first checkpoint, and only if its targets can take a batch twice.
        boolean repeats = guarantee == Guarantee.AT_LEAST_ONCE || guarantee == Guarantee.NEVER_RERUN;
        Counts counts = recovered.counts();
        boolean readAgain = repeats && counts.read() > unbroken.counts().read();
        return ListDifference.of(expected, takeSnapshot(), repeats)
                .map(difference -> "the snapshot then " + difference)
                .or(() -> ListDifference.of(
                                rejectionsOf(unbroken, readAgain), rejectionsOf(recovered, readAgain), readAgain)
                        .map(difference -> "the list of rejections then " + difference))
                .or(() -> readAgain || counts.equals(unbroken.counts())
                        ? Optional.empty()
                        : Optional.of("ended with %s in place of %s".formatted(counts, unbroken.counts())))
                .or(() -> differenceInRows(recovered));
    }

    /** A batch that is written twice finds its own rows the second time, so only a job that repeats none has the same counts. */
    private Optional<String> differenceInRows(TestRun recovered) {
        return guarantee != Guarantee.EXACTLY_ONCE || Objects.equals(recovered.rows(), unbroken.rows())
                ? Optional.empty()
                : Optional.of("ended with %s in place of %s".formatted(recovered.rows(), unbroken.rows()));
    }

    /** Reasons are left out, since a server's message may differ from run to run. */
    private static List<String> rejectionsOf(TestRun run, boolean withoutPlace) {
        return run.rejections().stream()
                .map(it -> "%s by '%s'".formatted(it.item(), it.stage())
                        + (withoutPlace ? "" : " (item %d, line %d)".formatted(it.position(), it.line())))
                .toList();
    }

    private List<?> takeSnapshot() throws Exception {
        return new ArrayList<>(snapshot.call());
    }

    private Optional<List<?>> snapshotIfThere() {
        try {
            return Optional.of(takeSnapshot());
        } catch (Exception noTargetYet) {
            return Optional.empty();
        }
    }
}
