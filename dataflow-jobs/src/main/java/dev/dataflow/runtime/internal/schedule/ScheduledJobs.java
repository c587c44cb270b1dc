package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.UsageException;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.runtime.internal.store.ScheduleStore;
import dev.dataflow.runtime.internal.store.StoredSchedule;
import dev.dataflow.runtime.internal.store.StoredSchedule.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the jobs of schedules. The job and the schedule's step to its next slot commit together. */
public record ScheduledJobs(
        StoreDatabase database, DataflowTypes types, DeclaredSchedules declared, CatchUpLimits catchUp) {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledJobs.class);
    private static final int PER_TRANSACTION = 200;

    /** @param broken a message for each schedule that should have made a job and could not */
    public record Created(int jobs, List<String> broken) {}

    /**
     * Queues the jobs that are due. Any number of processes may do so at once.
     *
     * @param dueBy by the database's clock: now, or for {@code run-pending} its start, so that it comes to an end
     */
    public Created createDue(Instant dueBy) {
        declared.reconcile();
        List<Long> ids = new ArrayList<>();
        List<String> broken = new ArrayList<>();
        for (StoredSchedule schedule : database.read(sql -> new ScheduleStore(sql).due(dueBy))) {
            if (!declared.isDormant(schedule)) {
                problemOf(schedule).ifPresentOrElse(broken::add, () -> ids.add(schedule.id()));
            }
        }
        int created = 0;
        for (int from = 0; from < ids.size(); from += PER_TRANSACTION) {
            List<Long> some = ids.subList(from, Math.min(from + PER_TRANSACTION, ids.size()));
            created += database.transaction(sql -> createDue(sql, some, dueBy));
        }
        return new Created(created, broken);
    }

    /** The slot of a broken schedule stays due, for a newer version of the application or for after the mend. */
    private Optional<String> problemOf(StoredSchedule schedule) {
        try {
            types.get(schedule.settings().type());
            Slots.of(schedule.settings());
            return Optional.empty();
        } catch (UsageException e) {
            return Optional.of("Schedule %d cannot run. %s Mend it with schedule:update, or remove it."
                    .formatted(schedule.id(), e.getMessage()));
        }
    }

    private int createDue(StoreSql sql, List<Long> ids, Instant dueBy) {
        ScheduleStore schedules = new ScheduleStore(sql);
        int created = 0;
        for (StoredSchedule schedule : schedules.lockDue(ids, dueBy)) {
            // Asked again under the lock, since another process may have been here in between.
            if (new JobStore(sql).hasActiveJob(schedule.id())
                    || problemOf(schedule).isPresent()) {
                continue;
            }
            long id = schedule.id();
            Settings settings = schedule.settings();
            DueSlot due = DueSlot.of(Slots.of(settings), schedule.nextRun(), dueBy, settings.missed(), catchUp);
            if (due.run() != null && add(sql, schedule, due.run()).isPresent()) {
                created++;
            }
            schedules.advance(id, due.next(), due.run() == null ? schedule.lastRun() : due.run(), due.skipped());
            if (due.skipped() > 0) {
                LOG.info("Schedule {} passes over {} missed slots from {}.", id, due.skipped(), schedule.nextRun());
            }
        }
        return created;
    }

    /** Queues the jobs that start with each worker. {@code run-pending} does not count as one. */
    public void workerStarted() {
        declared.reconcile();
        List<String> names = declared.startingWithWorkers();
        if (names.isEmpty()) {
            return;
        }
        database.change(sql -> {
            ScheduleStore schedules = new ScheduleStore(sql);
            Instant now = sql.now();
            schedules.declared().stream()
                    .filter(schedule -> names.contains(schedule.declaredName()))
                    .map(StoredSchedule::id)
                    .sorted()
                    .map(schedules::lock)
                    // One that is due is about to get a job anyway.
                    .filter(schedule -> schedule.enabled() && schedule.nextRun().isAfter(now))
                    .filter(schedule -> !new JobStore(sql).hasActiveJob(schedule.id()))
                    .forEach(schedule -> add(sql, schedule, null));
        });
    }

    long runNow(long id) {
        return database.callersTransaction(sql -> {
            StoredSchedule schedule = new ScheduleStore(sql).lock(id);
            if (new JobStore(sql).hasActiveJob(id)) {
                throw new UsageException(
                        "Schedule %d has a job that is pending or running. Wait for it, or cancel it.".formatted(id));
            }
            return add(sql, schedule, null).orElseThrow();
        });
    }

    /** The previous slot is the last that had a job, so that the span from it to this one covers any that were missed. */
    private Optional<Long> add(StoreSql sql, StoredSchedule schedule, @Nullable Instant slot) {
        Settings settings = schedule.settings();
        int priority = types.get(settings.type()).policy().priority();
        NewJob job = NewJob.requested(JobRequest.of(settings.type(), settings.options()), settings.label(), priority);
        return new JobStore(sql).add(job.scheduled(schedule.id(), slot, schedule.lastRun(), settings.zone()));
    }
}
