package dev.dataflow.autoconfigure;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Repeats a task while the application runs, with or without a worker. Like all lifecycle beans, not in a command. */
final class RepeatingTask implements SmartLifecycle {
    private final String name;
    private final Duration interval;
    private final Runnable task;
    private volatile @Nullable ScheduledExecutorService thread;
    private volatile boolean failing;

    RepeatingTask(String name, Duration interval, Runnable task) {
        this.name = name;
        this.interval = interval;
        this.task = task;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A tick throws nothing, and ends with the executor.
    public void start() {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("dataflow-" + name + "-");
        threads.setDaemon(true);
        ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(threads);
        thread = started;
        started.scheduleWithFixedDelay(this::tick, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            task.run();
            failing = false;
        } catch (RuntimeException | Error e) {
            if (!failing && isRunning()) {
                LoggerFactory.getLogger(RepeatingTask.class)
                        .warn("Updating the {} failed, and will be tried again", name, e);
            }
            failing = true;
        }
    }

    @Override
    public void stop() {
        ScheduledExecutorService stopping = thread;
        thread = null;
        try {
            if (stopping != null) {
                stopping.shutdown();
                stopping.awaitTermination(2, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return thread != null;
    }
}
