package dev.dataflow.job;

/**
 * Tells that a job has started or ended. The starter publishes it as a Spring event, in the process that runs the job.
 * A listener that throws is logged, and changes nothing about the job.
 */
public sealed interface JobEvent {
    Job job();

    /** An attempt is about to build its dataflow. */
    record Started(Job job) implements JobEvent {}

    /** The job has completed, failed for good, or been cancelled while it ran, and the store says so. */
    record Ended(Job job) implements JobEvent {}

    /** A guard has held the job's changes back. It is {@link Ended} only when it has been approved and has run again. */
    record Held(Job job) implements JobEvent {}

    /** Follows {@link Ended} for a job that failed. */
    record Failed(Job job) implements JobEvent {}

    /** Follows {@link Ended} for a job that rejected items. */
    record Rejected(Job job) implements JobEvent {}
}
