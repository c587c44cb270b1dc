package dev.dataflow.cli.internal.render;

import dev.dataflow.job.Job;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps a progress bar on the terminal for the running job. The bar's library loads with the first. */
public final class LiveProgressLine implements AutoCloseable {
    static final Duration POLL = Duration.ofMillis(250);

    private final CommandTerminal terminal;
    private @Nullable JobProgressBar bar;

    public LiveProgressLine(CommandTerminal terminal) {
        this.terminal = terminal;
    }

    public void show(Job job) {
        boolean running = job.status() == Job.Status.RUNNING;
        if (bar != null && (!running || bar.jobId != job.id())) {
            close();
        }
        if (running && terminal.capabilities().redraws()) {
            if (bar == null) {
                bar = new JobProgressBar(job, terminal);
            }
            bar.show(job);
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
