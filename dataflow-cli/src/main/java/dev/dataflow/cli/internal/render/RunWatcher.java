package dev.dataflow.cli.internal.render;

import dev.dataflow.DataflowException;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.Jobs;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** While a command runs jobs, shows the progress of the oldest that is still running. */
public final class RunWatcher {
    private static final long QUIET_MILLIS = 500;
    private static final long PATIENCE_MILLIS = 1_000;

    private final Jobs jobs;
    private final CommandTerminal terminal;
    private final ConcurrentSkipListSet<Long> running = new ConcurrentSkipListSet<>();
    private final CountDownLatch done = new CountDownLatch(1);

    private RunWatcher(Jobs jobs, CommandTerminal terminal) {
        this.jobs = jobs;
        this.terminal = terminal;
    }

    public static <T> T during(CommandSession session, Function<Jobs, T> work) throws InterruptedException {
        Jobs jobs = session.jobs();
        if (!session.terminal().capabilities().redraws()) {
            return work.apply(jobs);
        }
        RunWatcher watcher = new RunWatcher(jobs, session.terminal());
        session.onJobEvent(watcher::heard);
        Thread thread = new Thread(watcher::watch, "dataflow-progress");
        thread.setDaemon(true);
        thread.start();
        try {
            return work.apply(jobs);
        } finally {
            watcher.done.countDown();
            thread.join(PATIENCE_MILLIS);
        }
    }

    private void heard(JobEvent event) {
        if (event instanceof JobEvent.Started) {
            running.add(event.job().id());
        } else {
            running.remove(event.job().id());
        }
    }

    private void watch() {
        try (LiveProgressLine line = new LiveProgressLine(terminal)) {
            for (long wait = QUIET_MILLIS;
                    !done.await(wait, TimeUnit.MILLISECONDS);
                    wait = LiveProgressLine.POLL.toMillis()) {
                showOldest(line);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void showOldest(LiveProgressLine line) {
        Long id = running.ceiling(0L);
        if (id == null) {
            line.close();
            return;
        }
        try {
            Job job = jobs.get(id);
            if (job.status() != Job.Status.RUNNING) {
                running.remove(id);
            }
            line.show(job);
        } catch (DataflowException e) {
            // The worker reports a store that is away. The bar comes back with it.
            line.close();
        }
    }
}
