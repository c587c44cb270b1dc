package dev.dataflow.autoconfigure;

import dev.dataflow.runtime.internal.worker.Workers;
import org.springframework.context.SmartLifecycle;

/** Starts the embedded worker last, and stops every job first, while the beans that jobs use still work. */
final class WorkerLifecycle implements SmartLifecycle, AutoCloseable {
    private final Workers workers;
    private final boolean embedded;
    private volatile boolean running;

    WorkerLifecycle(Workers workers, boolean embedded) {
        this.workers = workers;
        this.embedded = embedded;
    }

    @Override
    public void start() {
        workers.reopen();
        if (embedded) {
            workers.startInBackground();
        }
        running = true;
    }

    @Override
    public void stop() {
        workers.close();
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** For a context that is closed without having started this, as when its start fails. */
    @Override
    public void close() {
        stop();
    }
}
