package dev.dataflow.runtime.internal.attempt;

import static java.util.Objects.requireNonNull;

import dev.dataflow.ChangeSet;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.StoreException;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds and drops a stored job's change sets. They lie beside their tables, and only the job's dataflow knows where those are. */
public record JobChangeSets(WorkerContext context, StoredJob stored) {
    private static final Logger LOG = LoggerFactory.getLogger(JobChangeSets.class);

    public static JobChangeSets of(WorkerContext context, long id) {
        return new JobChangeSets(context, context.database().read(sql -> new JobStore(sql).get(id)));
    }

    /** The dataflow of a job that has begun none is not even built. */
    public List<ChangeSet> all() {
        return stored.hasChangeSets() ? find(stored.id()) : List.of();
    }

    public List<ChangeSet> applied() {
        return all().stream().filter(JobChangeSets::isApplied).toList();
    }

    /** The dataflow of this job, which is an undo. */
    Dataflow undo() {
        long original = requireNonNull(stored.job().undoOf());
        List<ChangeSet> sets =
                find(original).stream().filter(JobChangeSets::isApplied).toList();
        if (sets.isEmpty()) {
            throw new UsageException(
                    "The history of job %d has been cleaned up, so it can no longer be undone.".formatted(original));
        }
        return ChangeSet.undo(sets);
    }

    private static boolean isApplied(ChangeSet set) {
        return set.state() == ChangeSet.State.APPLIED;
    }

    private List<ChangeSet> find(long jobId) {
        RegisteredType type = context.types().get(stored.typeName());
        AttemptSecrets secrets = new AttemptSecrets(context.secrets());
        try {
            return type.with(stored.job().options())
                    .build(new LookupJob(stored, context, secrets))
                    .changeSets(jobId, stored.slot());
        } catch (StoreException e) {
            throw e;
        } catch (Exception e) {
            // Without the cause, whose message may hold a secret.
            throw new DataflowException("The changes of job %d are found through the dataflow of '%s', which fails: %s"
                    .formatted(
                            jobId,
                            type.name(),
                            secrets.hide(
                                    e instanceof DataflowException ? String.valueOf(e.getMessage()) : e.toString())));
        }
    }

    /** Cancels the job if it is still held as it was, and drops its changes. */
    public void cancelHeld(String why) {
        boolean cancelled = context.database().transaction(sql -> {
            boolean held = isStill(sql, Job.Status.HELD);
            if (held) {
                new AttemptStore(sql).cancelEnded(stored, why, why);
            }
            return held;
        });
        if (cancelled) {
            dropUnapplied();
        }
    }

    /** Locks the job, and says whether it has this status and has had no attempt since it was read. */
    public boolean isStill(StoreSql sql, Job.Status status) {
        Job now = new JobStore(sql).lock(stored.id()).job();
        return now.status() == status && now.attempt() == stored.job().attempt();
    }

    /** Drops what the job has gathered, once it is cancelled. The job stays cancelled if that fails. */
    public void dropUnapplied() {
        try {
            List<ChangeSet> sets = all();
            if (stored.hasChangeSets() && context.database().transaction(sql -> noteDropping(sql, sets))) {
                sets.stream().filter(set -> !isApplied(set)).forEach(ChangeSet::discard);
            }
        } catch (DataflowException e) {
            warnLeft(e);
        }
    }

    private boolean noteDropping(StoreSql sql, List<ChangeSet> sets) {
        if (!isStill(sql, Job.Status.CANCELLED)) {
            return false;
        }
        AttemptStore attempts = new AttemptStore(sql);
        List<String> changed = sets.stream()
                .filter(JobChangeSets::isApplied)
                .map(ChangeSet::table)
                .toList();
        if (changed.isEmpty()) {
            attempts.forgetGathered(stored);
        } else {
            Map<String, String> notices = new LinkedHashMap<>(stored.noticesByTopic());
            notices.put(
                    "cancelled too late",
                    "The job had applied its changes to %s before it was cancelled. job:undo reverses them."
                            .formatted(changed));
            attempts.setNotices(stored.id(), notices);
        }
        return true;
    }

    /** Drops all that is kept of a job that is to be deleted. Returns false, and drops nothing, if that would end a history that must stay. */
    public boolean purge(boolean keepHistory) {
        if (keepHistory
                && stored.job().status() == Job.Status.COMPLETED
                && !stored.job().dryRun()) {
            return false;
        }
        try {
            List<ChangeSet> sets = all();
            if (keepHistory && sets.stream().anyMatch(JobChangeSets::isApplied)) {
                return false;
            }
            sets.forEach(ChangeSet::discard);
        } catch (DataflowException e) {
            warnLeft(e);
        }
        return true;
    }

    private void warnLeft(DataflowException failure) {
        LOG.warn(
                "What job {} has left beside its tables stays until it expires. {}", stored.id(), failure.getMessage());
    }
}
