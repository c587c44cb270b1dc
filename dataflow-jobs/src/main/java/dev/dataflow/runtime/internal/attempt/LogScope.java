package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.job.Job;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** While it is open, this thread's MDC names the job, and what is logged under that MDC is also stored with the job. */
public final class LogScope implements AutoCloseable {
    private static final String RUN = "dataflow.run";
    private static final AtomicLong RUNS = new AtomicLong();
    private static final Map<String, JobLog> OPEN = new ConcurrentHashMap<>();

    private final String run = Long.toString(RUNS.incrementAndGet());

    LogScope(Job job, JobLog log) {
        OPEN.put(run, log);
        MDC.put(RUN, run);
        MDC.put("dataflow.job.id", Long.toString(job.id()));
        MDC.put("dataflow.job.type", job.type());
    }

    /** Has the application's logging pass its lines here, if it is Logback. Configuring Logback anew undoes this. */
    public static void capture() {
        if (LoggerFactory.getILoggerFactory().getClass().getName().startsWith("ch.qos.logback.")) {
            LogbackCapture.install();
        }
    }

    /** The log of the job that this thread works for. */
    static @Nullable JobLog current() {
        String run = MDC.get(RUN);
        return run == null ? null : OPEN.get(run);
    }

    /** The thread is the worker's own, so whatever the job has put in the MDC goes too. */
    @Override
    public void close() {
        MDC.clear();
        OPEN.remove(run);
    }
}
