package dev.dataflow.runtime.internal.worker;

import java.util.concurrent.ThreadFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes the background threads. They are daemons: a job that is stuck for good must not keep the process from ending. */
public final class WorkerThreads {
    private WorkerThreads() {}

    public static ThreadFactory named(String purpose) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("dataflow-" + purpose + "-");
        threads.setDaemon(true);
        return threads;
    }
}
