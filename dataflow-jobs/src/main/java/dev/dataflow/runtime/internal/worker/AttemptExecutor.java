package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.AttemptOutcome;
import dev.dataflow.runtime.internal.attempt.AttemptRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that run one worker's attempts, and the watchdog that stops those that should end. */
final class AttemptExecutor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptExecutor.class);
    private static final long WATCH_MILLIS = 100;

    private final WorkerContext context;
    private final Worker worker;
    private final AttemptRunner runner;
    private final OutcomeWriter outcomes;
    final ClaimPacer pacer = new ClaimPacer();
    private final BlockingQueue<Runnable> waiting = new LinkedBlockingQueue<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final ThreadPoolExecutor threads;
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(WorkerThreads.named("watchdog"));
    private volatile int lowWater;

    @SuppressWarnings("FutureReturnValueIgnored") // The watchdog ends with its executor.
    AttemptExecutor(WorkerContext context, Worker worker, AttemptRunner runner, OutcomeWriter outcomes) {
        this.context = context;
        this.worker = worker;
        this.runner = runner;
        this.outcomes = outcomes;
        this.threads = new ThreadPoolExecutor(
                worker.concurrency(), Integer.MAX_VALUE, 0, TimeUnit.SECONDS, waiting, WorkerThreads.named("job"));
        watchdog.scheduleWithFixedDelay(this::watch, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Starts the attempts, in this order, as threads become free. */
    void start(List<Attempt> attempts) {
        attempts.forEach(worker::hold);
        lowWater = Math.max(worker.concurrency(), unfinished.addAndGet(attempts.size()) / 2);
        attempts.forEach(attempt -> threads.execute(new Task(attempt)));
    }

    /** How many more attempts would start at once; negative while some wait. */
    int freeThreads() {
        return worker.concurrency() - unfinished.get();
    }

    /** How many short jobs are worth claiming beyond those that can start at once. */
    int ahead() {
        return pacer.ahead(worker.concurrency());
    }

    /** Takes back the attempts that have not started, if the first has waited this long. The worker still holds them. */
    List<Attempt> withdrawIfWaited(long nanos) {
        List<Runnable> tasks = new ArrayList<>();
        if (waiting.peek() instanceof Task first && System.nanoTime() - first.attempt.claimedAt >= nanos) {
            unfinished.addAndGet(-waiting.drainTo(tasks));
            pacer.reset();
        }
        return tasks.stream().map(task -> ((Task) task).attempt).toList();
    }

    private void finish(Attempt attempt, AttemptOutcome outcome) {
        try {
            outcomes.finish(attempt, outcome);
        } finally {
            if (unfinished.decrementAndGet() <= lowWater) {
                worker.signal().raise();
            }
        }
    }

    private void watch() {
        for (Attempt attempt : worker.held()) {
            if (worker.isStopping()
                    && (attempt.rerunnable
                            || worker.hasBeenStoppingFor(context.settings().shutdownWait()))) {
                attempt.stop(Attempt.Stop.SHUTDOWN);
            }
            if (attempt.watch()) {
                addThreads(1);
                WorkerThreads.named("abandon").newThread(() -> abandon(attempt)).start();
            }
        }
    }

    private void abandon(Attempt attempt) {
        LOG.warn("Job {} does not stop. Its thread is left behind, and can commit nothing", attempt.lease.jobId());
        try {
            context.database().endSessionOf(attempt.lease.owner());
        } catch (StoreException e) {
            LOG.warn("The session of job {} could not be ended: {}", attempt.lease.jobId(), e.getMessage());
        }
        finish(attempt, attempt.stopped());
    }

    private synchronized void addThreads(int count) {
        threads.setCorePoolSize(threads.getCorePoolSize() + count);
    }

    @Override
    public void close() {
        worker.held().forEach(attempt -> attempt.stop(Attempt.Stop.SHUTDOWN));
        watchdog.shutdownNow();
        threads.shutdownNow();
    }

    private final class Task implements Runnable {
        final Attempt attempt;

        Task(Attempt attempt) {
            this.attempt = attempt;
        }

        @Override
        public void run() {
            attempt.enter();
            AttemptOutcome outcome =
                    new AttemptOutcome.Failed("The worker failed while running it. See the application's log.", true);
            try {
                outcome = runner.run(attempt);
            } finally {
                if (attempt.leave()) {
                    pacer.took(attempt, System.nanoTime() - attempt.startedAt());
                    finish(attempt, outcome);
                } else {
                    addThreads(-1);
                }
            }
        }
    }
}
