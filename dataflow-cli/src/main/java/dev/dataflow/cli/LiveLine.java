package dev.dataflow.cli;

import dev.dataflow.job.Job;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps a bar for the running job that it was last shown, on a terminal only. The bar's library loads with the first. */
final class LiveLine implements AutoCloseable {
    static final Duration POLL = Duration.ofMillis(250);

    private final Terminal terminal;
    private @Nullable JobBar bar;

    LiveLine(Terminal terminal) {
        this.terminal = terminal;
    }

    void show(Job job) {
        boolean running = job.status() == Job.Status.RUNNING;
        if (bar != null && (!running || bar.jobId != job.id())) {
            close();
        }
        if (running && terminal.screen().redraws()) {
            if (bar == null) {
                bar = new JobBar(job, terminal);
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
