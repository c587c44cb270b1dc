package dev.dataflow.cli;

import dev.dataflow.job.JobEvent;
import java.util.function.Consumer;

/** The application's services. Each is made when a command first asks for it, so a command pays only for its own. */
public interface Beans {
    <T> T get(Class<T> type);

    /** Passes on the events of the jobs that this process runs from now on. Without them, no bar is drawn. */
    default void onJobEvent(Consumer<JobEvent> listener) {}
}
