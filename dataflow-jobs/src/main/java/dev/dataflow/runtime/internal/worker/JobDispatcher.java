package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.RunSummary;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.JobMessenger;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.AttemptRunner;
import dev.dataflow.runtime.internal.schedule.ScheduledJobs;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.runtime.internal.store.JobQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The loop of a worker or of {@code run-pending}: has due jobs created, claims jobs, and keeps the executor busy. */
final class JobDispatcher {
    /** Jobs that were claimed ahead go back to the queue if a long one keeps them waiting for this long. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(400);

    private static final Duration BUSY_POLL = Duration.ofMillis(100);
    private static final Duration OVER = Duration.ofSeconds(-1);

    private final WorkerContext context;
    private final Worker worker;
    private final ScheduledJobs scheduled;
    private final boolean endless;
    private final WorkerStatistics statistics;
    private final OutcomeWriter outcomes;
    private final JobClaimer claimer;
    private final AttemptExecutor executor;
    private final JobRescuer rescuer;
    private final WorkerIntake intake;
    private final RepeatedFailureLog failures = new RepeatedFailureLog("Taking jobs");
    private Instant began = Instant.EPOCH;
    private boolean begun;
    private long nextPoll = System.nanoTime();

    JobDispatcher(WorkerContext context, Worker worker, Heartbeat heartbeat, ScheduledJobs scheduled) {
        this.context = context;
        this.worker = worker;
        this.scheduled = scheduled;
        this.endless = worker.kind() == Worker.Kind.ENDLESS;
        this.statistics = new WorkerStatistics(context.settings().logger(), endless);
        this.outcomes = new OutcomeWriter(context, worker, (job, ending) -> statistics.settled(job, ending == null));
        this.intake = new WorkerIntake(worker.signal());
        this.claimer = new JobClaimer(context, worker);
        this.executor = new AttemptExecutor(context, worker, new AttemptRunner(context, heartbeat), outcomes);
        this.rescuer = new JobRescuer(context, heartbeat, worker::orphans, job -> {
            outcomes.report(job, null);
            worker.signal().raise();
        });
    }

    RunSummary run(List<Duty> duties) {
        List<Duty> repeated = new ArrayList<>(endless ? duties : List.of());
        repeated.add(rescuer);
        boolean interrupted = false;
        JobMessenger.Subscription subscription = worker.messenger()
                .filter(any -> endless)
                .map(messenger -> messenger.subscribe(intake))
                .orElse(() -> {});
        try (executor;
                subscription;
                DutyRunner background = new DutyRunner(repeated, Duration.ofSeconds(1))) {
            while (true) {
                try {
                    Duration pause = passBearingOutages();
                    if (pause.equals(OVER)) {
                        break;
                    }
                    worker.signal().await(pause);
                } catch (InterruptedException e) {
                    interrupted = true;
                    worker.stop();
                }
            }
            if (!endless && !worker.isStopping()) {
                duties.forEach(duty -> DutyRunner.passOf(duty).run());
                worker.messenger().ifPresent(JobMessenger::publishDue);
                outcomes.rethrowFailure();
            }
            return statistics.summary();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void begin() {
        began = context.database().now();
        // First, because a dead worker's job keeps its schedule from making another.
        rescuer.runOnce();
        if (endless) {
            scheduled.workerStarted();
        } else {
            createDue(began);
        }
    }

    private Duration passBearingOutages() {
        try {
            Duration pause = pass();
            failures.over();
            return pause;
        } catch (RuntimeException e) {
            if (endless) {
                failures.failed(e);
            } else if (e instanceof StoreException failure) {
                failures.bear(failure);
            } else {
                throw e;
            }
            boolean over = worker.isOutOfTime() || (worker.isStopping() && worker.holdsNothing());
            return over ? OVER : RepeatedFailureLog.PAUSE;
        }
    }

    /** Does what there is to do, and returns how long to wait for a signal; {@link #OVER} when the work is over. */
    private Duration pass() {
        if (!begun && !worker.isStopping()) {
            begin();
            begun = true;
        }
        handBack(worker.isStopping() ? Duration.ZERO : LONGEST_WAIT);
        if (worker.isStopping()) {
            intake.answer(intake.lastRequest(), false);
            return worker.holdsNothing() || worker.isOutOfTime() ? OVER : BUSY_POLL;
        }
        Duration poll = context.settings().poll();
        if (endless && System.nanoTime() - nextPoll >= 0) {
            nextPoll = System.nanoTime() + poll.toNanos();
            createDue(context.database().now());
        }
        // Looked at before the claim: a job that ends during it may be what the next one waits for.
        boolean idle = worker.holdsNothing();
        boolean room = executor.freeThreads() > 0;
        long request = intake.lastRequest();
        if (claim()) {
            return Duration.ZERO;
        }
        intake.answer(request, room);
        if (idle) {
            executor.pacer.reset();
        }
        if (!endless && idle && worker.holdsNothing()) {
            return createDue(began) > 0 ? Duration.ZERO : OVER;
        }
        Duration untilPoll = endless ? Duration.ofNanos(Math.max(0, nextPoll - System.nanoTime())) : poll;
        return executor.freeThreads() < 0 && BUSY_POLL.compareTo(untilPoll) < 0 ? BUSY_POLL : untilPoll;
    }

    /** Returns whether to look at the queue again at once. */
    private boolean claim() {
        int free = executor.freeThreads();
        int ahead = executor.ahead();
        if (free <= 0 && -free >= ahead / 2) {
            return false;
        }
        JobClaimer.Claim claim = claimer.claim(free, free + ahead, executor.pacer);
        executor.start(claim.attempts());
        return claim.more() || !claim.attempts().isEmpty();
    }

    private void handBack(Duration afterWaiting) {
        List<Attempt> withdrawn = executor.withdrawIfWaited(afterWaiting.toNanos());
        if (!withdrawn.isEmpty()) {
            List<JobLease> leases =
                    withdrawn.stream().map(attempt -> attempt.lease).toList();
            // Whether or not this succeeds: if it fails they are orphans, and will be recovered as such.
            withdrawn.forEach(worker::release);
            worker.change(sql -> new JobQueue(sql).handBack(leases));
        }
    }

    private int createDue(Instant dueBy) {
        ScheduledJobs.Created made;
        try {
            made = context.database().as(JobLease.ownerOf(worker.name()), () -> scheduled.createDue(dueBy));
        } catch (RuntimeException e) {
            if (e instanceof StoreException failure && failure.isPassing()) {
                throw e;
            }
            made = new ScheduledJobs.Created(0, List.of("Due jobs could not be created: " + e));
        }
        statistics.created(made);
        return made.jobs();
    }
}
