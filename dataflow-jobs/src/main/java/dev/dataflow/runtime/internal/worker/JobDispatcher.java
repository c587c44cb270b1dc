package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.RunSummary;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.JobMessenger;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.AttemptRunner;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.runtime.internal.store.JobQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The loop of a worker or of {@code run-pending}: has due jobs created, claims jobs, and keeps the crew busy. */
final class JobDispatcher {
    /** Jobs that were claimed ahead go back to the queue if a long one keeps them waiting for this long. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(400);

    private static final Duration BUSY_POLL = Duration.ofMillis(100);
    private static final Duration OVER = Duration.ofSeconds(-1);

    private final WorkerContext workplace;
    private final Worker worker;
    private final List<JobSource> sources;
    private final boolean endless;
    private final WorkerStatistics tally;
    private final OutcomeWriter finisher;
    private final JobClaimer claimer;
    private final AttemptExecutor crew;
    private final JobRescuer rescuer;
    private final WorkerIntake intake;
    private final RepeatedFailureLog trouble = new RepeatedFailureLog("Taking jobs");
    private Instant began = Instant.EPOCH;
    private boolean begun;
    private long nextPoll = System.nanoTime();

    JobDispatcher(WorkerContext workplace, Worker worker, Heartbeat heartbeat, List<JobSource> sources) {
        this.workplace = workplace;
        this.worker = worker;
        this.sources = sources;
        this.endless = worker.kind() == Worker.Kind.ENDLESS;
        this.tally = new WorkerStatistics(workplace, endless);
        this.finisher = new OutcomeWriter(workplace, worker, (job, ending) -> tally.settled(job, ending == null));
        this.intake = new WorkerIntake(worker.signal());
        this.claimer = new JobClaimer(workplace, worker);
        this.crew = new AttemptExecutor(workplace, worker, new AttemptRunner(workplace, heartbeat), finisher);
        this.rescuer = new JobRescuer(workplace, heartbeat, worker::orphans, job -> {
            finisher.report(job, null);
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
        try (crew;
                subscription;
                DutyRunner background = new DutyRunner(repeated)) {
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
                finisher.failure().ifPresent(failure -> {
                    throw failure;
                });
            }
            return tally.summary();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void begin() {
        began = workplace.database().now();
        // First, because a dead worker's job keeps its schedule from making another.
        rescuer.runOnce();
        if (endless) {
            sources.forEach(JobSource::workerStarted);
        } else {
            createDue(began);
        }
    }

    private Duration passBearingOutages() {
        try {
            Duration pause = pass();
            trouble.over();
            return pause;
        } catch (RuntimeException e) {
            if (endless) {
                trouble.failed(e);
            } else if (e instanceof StoreException failure) {
                trouble.bear(failure);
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
        if (!worker.isStopping() && crew.freeThreads() < 0) {
            // The crew is working through short jobs: feed it before seeing to those that it has done.
            claim();
        }
        finisher.flush();
        handBack(worker.isStopping() ? Duration.ZERO : LONGEST_WAIT);
        if (worker.isStopping()) {
            intake.answer(intake.lastRequest(), false);
            return worker.holdsNothing() || worker.isOutOfTime() ? OVER : BUSY_POLL;
        }
        Duration poll = workplace.settings().poll();
        if (endless && System.nanoTime() - nextPoll >= 0) {
            nextPoll = System.nanoTime() + poll.toNanos();
            createDue(workplace.database().now());
        }
        // Looked at before the claim: a job that ends during it may be what the next one waits for.
        boolean idle = worker.holdsNothing();
        boolean room = crew.freeThreads() > 0;
        long request = intake.lastRequest();
        if (claim()) {
            return Duration.ZERO;
        }
        intake.answer(request, room);
        if (!endless && idle && worker.holdsNothing()) {
            return createDue(began) > 0 ? Duration.ZERO : OVER;
        }
        Duration untilPoll = endless ? Duration.ofNanos(Math.max(0, nextPoll - System.nanoTime())) : poll;
        return holdsBriefJobs() && BUSY_POLL.compareTo(untilPoll) < 0 ? BUSY_POLL : untilPoll;
    }

    private boolean holdsBriefJobs() {
        return crew.freeThreads() < 0 || finisher.hasUnstored();
    }

    /** Returns whether to look at the queue again at once. */
    private boolean claim() {
        int free = crew.freeThreads();
        int ahead = crew.ahead();
        if (free <= 0 && -free >= ahead / 2) {
            return false;
        }
        JobClaimer.Claim claim = claimer.claim(free, free + ahead);
        crew.start(claim.attempts());
        return claim.more() || !claim.attempts().isEmpty();
    }

    private void handBack(Duration afterWaiting) {
        List<Attempt> withdrawn = crew.withdrawIfWaited(afterWaiting.toNanos());
        if (!withdrawn.isEmpty()) {
            List<JobLease> leases =
                    withdrawn.stream().map(attempt -> attempt.lease).toList();
            // Whether or not this succeeds: if it fails they are orphans, and will be recovered as such.
            withdrawn.forEach(worker::release);
            worker.change(sql -> new JobQueue(sql).handBack(leases));
        }
    }

    private int createDue(Instant dueBy) {
        int created = 0;
        for (JobSource source : sources) {
            JobSource.Created made = createDue(source, dueBy);
            tally.sourced(made);
            created += made.jobs();
        }
        return created;
    }

    private JobSource.Created createDue(JobSource source, Instant dueBy) {
        try {
            return workplace.database().as(JobLease.ownerOf(worker.name()), () -> source.createDue(dueBy));
        } catch (RuntimeException e) {
            if (e instanceof StoreException failure && failure.isPassing()) {
                throw e;
            }
            return new JobSource.Created(0, List.of("Due jobs could not be created: " + e));
        }
    }
}
