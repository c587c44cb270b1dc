package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.Job;
import dev.dataflow.job.RunSummary;
import dev.dataflow.runtime.internal.schedule.ScheduledJobs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and logs what one worker has done. */
final class WorkerStatistics {
    private final Logger log;
    /** The last word on each job that was queued again. The report of that may come after the next attempt's. */
    private final Map<Long, Job> requeued = new HashMap<>();

    private final Set<String> broken = new HashSet<>();
    private final boolean endless;
    private long created;
    private long completed;
    private long failed;
    private long held;
    private long withRejections;

    WorkerStatistics(String logger, boolean endless) {
        this.log = LoggerFactory.getLogger(logger);
        this.endless = endless;
    }

    synchronized void created(ScheduledJobs.Created made) {
        created += made.jobs();
        made.broken().stream().filter(broken::add).forEach(log::error);
    }

    /** @param quietly whether a completion is not this worker's to log */
    synchronized void settled(Job job, boolean quietly) {
        if (!endless && (job.attempt() > 1 || job.status() == Job.Status.PENDING)) {
            requeued.merge(job.id(), job, (known, told) -> told.attempt() < known.attempt() ? known : told);
        }
        // A partition counts through its job.
        int weight = job.parentId() == null ? 1 : 0;
        switch (job.status()) {
            case COMPLETED -> {
                completed += weight;
                withRejections += job.counts().rejected() > 0 ? weight : 0;
                if (!quietly) {
                    log.info("Job {} ({}) completed: {}", job.id(), job.type(), OutcomePolicy.describe(job));
                }
            }
            case FAILED -> {
                failed += weight;
                log.error("Job {} ({}) failed: {}", job.id(), job.type(), job.error());
            }
            case HELD -> {
                held++;
                log.warn("Job {} ({}) is held: {}", job.id(), job.type(), job.error());
            }
            case CANCELLED -> log.info("Job {} ({}) was cancelled", job.id(), job.type());
            case RUNNING -> log.info("Job {} ({}) waits for its partitions", job.id(), job.type());
            case PENDING -> {
                String after = job.error() == null ? "" : " after failing: " + job.error();
                log.warn("Job {} ({}) is queued again{}", job.id(), job.type(), after);
            }
        }
    }

    synchronized RunSummary summary() {
        long awaitingRetry = requeued.values().stream()
                .filter(job -> job.status() == Job.Status.PENDING && job.error() != null)
                .count();
        return new RunSummary(created, completed, failed + awaitingRetry + broken.size(), withRejections, held);
    }
}
