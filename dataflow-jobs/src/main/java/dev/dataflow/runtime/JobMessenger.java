package dev.dataflow.runtime;

/** Tells workers in other processes of jobs. They still claim them from the store, and still poll it. */
public interface JobMessenger {
    /** Whether the workers of this application run jobs of the type. */
    boolean takes(String type);

    /** Called by {@code run-pending}, which has created the due jobs and has run none. */
    void publishDue();

    /** Brings word of jobs to one worker, until the subscription is closed. */
    Subscription subscribe(JobIntake intake);

    interface Subscription extends AutoCloseable {
        @Override
        void close();
    }
}
