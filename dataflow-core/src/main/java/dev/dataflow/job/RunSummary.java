package dev.dataflow.job;

/**
 * How many jobs one call of {@link Jobs#runPending()} created, completed and failed.
 *
 * @param created the jobs made for due slots
 * @param failed the jobs that failed, and the schedules that could not make their job
 * @param withRejections those of the completed jobs that rejected items
 * @param held the jobs that now wait for approval
 */
public record RunSummary(long created, long completed, long failed, long withRejections, long held) {
    /** Of a call that held no job. */
    public RunSummary(long created, long completed, long failed, long withRejections) {
        this(created, completed, failed, withRejections, 0);
    }
}
