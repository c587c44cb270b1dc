package dev.dataflow.runtime;

import java.time.Duration;

/** Where a {@link JobMessenger} asks a worker to look for jobs, and learns whether it could take more. */
public interface JobIntake {
    /** Whether the worker, within this time, has a free thread and no job for it. */
    boolean awaitRoom(Duration longest) throws InterruptedException;

    /** Has the worker claim what it can. True if, within this time, it has done so and has a thread to spare. */
    boolean look(Duration longest) throws InterruptedException;
}
