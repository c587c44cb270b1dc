package dev.dataflow.internal.engine;

import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.MDC;

/** Helper threads of one run, started when first needed. They log under the job's MDC. */
public final class RunThreads implements Executor, AutoCloseable {
    private static final long END_WAIT_SECONDS = 5;

    private final ExecutorService pool;

    public RunThreads(String purpose, int count) {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        String name = Thread.currentThread().getName() + "-" + purpose;
        pool = Executors.newFixedThreadPool(count, work -> {
            Thread thread = new Thread(
                    () -> {
                        if (mdc != null) {
                            MDC.setContextMap(mdc);
                        }
                        work.run();
                    },
                    name);
            thread.setDaemon(true);
            return thread;
        });
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Interrupts what still runs, and gives it a moment to end before the parts that it uses are closed. */
    @Override
    public void close() {
        pool.shutdownNow();
        try {
            pool.awaitTermination(END_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
