package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.UsageException;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.ScheduleStore;
import dev.dataflow.runtime.internal.store.StoredSchedule;
import dev.dataflow.runtime.internal.store.StoredSchedule.Settings;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/** The schedules in the job store. Inside a Spring transaction on its data source, each change is part of that. */
public final class StoredSchedules implements Schedules {
    private final StoreDatabase database;
    private final ScheduleEditor editor;
    private final DeclaredSchedules declared;
    private final ScheduledJobs jobs;

    /** @throws DataflowException if a declaration is wrong; the database is not touched yet */
    public StoredSchedules(
            StoreDatabase database,
            DataflowTypes types,
            List<ScheduleDeclaration> declarations,
            CatchUpLimits catchUp) {
        this.database = database;
        this.editor = new ScheduleEditor(types);
        this.declared = new DeclaredSchedules(database, editor, declarations);
        this.jobs = new ScheduledJobs(database, types, declared, catchUp);
    }

    public ScheduledJobs jobs() {
        return jobs;
    }

    /** Stores the declared schedules now, and not at the first use. */
    public void reconcile() {
        declared.reconcile();
    }

    @Override
    public Schedule add(ScheduleRequest request) {
        return view(write(sql -> {
            ScheduleStore store = new ScheduleStore(sql);
            return store.get(store.add(editor.create(request, null, sql.now())).orElseThrow());
        }));
    }

    @Override
    public Schedule preview(ScheduleRequest request) {
        return view(editor.create(request, null, read(StoreSql::now)));
    }

    @Override
    public Schedule preview(long id, ScheduleRequest changes) {
        return view(read(sql -> changed(new ScheduleStore(sql).get(id), changes, sql.now())));
    }

    @Override
    public List<Schedule> list() {
        return read(sql -> new ScheduleStore(sql).all()).stream()
                .map(this::view)
                .toList();
    }

    @Override
    public Schedule get(long id) {
        return view(read(sql -> new ScheduleStore(sql).get(id)));
    }

    @Override
    public Schedule update(long id, ScheduleRequest changes) {
        return view(write(sql -> {
            ScheduleStore store = new ScheduleStore(sql);
            StoredSchedule schedule = changed(store.lock(id), changes, sql.now());
            store.update(schedule);
            return schedule;
        }));
    }

    private StoredSchedule changed(StoredSchedule old, ScheduleRequest changes, Instant now) {
        StoredSchedule changed = editor.change(old, changes, now);
        if (old.declaredName() != null && !changed.settings().equals(old.settings())) {
            throw declaredRefusal(old, "change");
        }
        return changed;
    }

    @Override
    public Schedule remove(long id) {
        return view(write(sql -> {
            ScheduleStore store = new ScheduleStore(sql);
            StoredSchedule schedule = store.lock(id);
            if (declared.declares(schedule)) {
                throw declaredRefusal(schedule, "remove");
            }
            store.remove(id);
            return schedule;
        }));
    }

    private static UsageException declaredRefusal(StoredSchedule schedule, String verb) {
        return new UsageException(
                "Schedule %d is declared by the application as '%s', and its next start would undo this. Pause it, or %s the declaration."
                        .formatted(schedule.id(), schedule.declaredName(), verb));
    }

    @Override
    public long runNow(long id) {
        declared.reconcile();
        return jobs.runNow(id);
    }

    private <T> T read(Function<StoreSql, T> queries) {
        declared.reconcile();
        return database.callersRead(queries);
    }

    private <T> T write(Function<StoreSql, T> work) {
        declared.reconcile();
        return database.callersTransaction(work);
    }

    private Schedule view(StoredSchedule stored) {
        Settings settings = stored.settings();
        boolean dormant = declared.isDormant(stored);
        return new Schedule(
                stored.id(),
                dormant ? settings.label() + " (no longer declared)" : settings.label(),
                settings.type(),
                settings.options(),
                settings.frequency(),
                zoneToShow(settings),
                settings.missed(),
                stored.enabled() && !dormant,
                stored.declaredName() != null,
                stored.lastRun(),
                stored.nextRun(),
                upcoming(stored),
                stored.skipped());
    }

    private static ZoneId zoneToShow(Settings settings) {
        try {
            return settings.zone();
        } catch (UsageException unknownHere) {
            return ZoneOffset.UTC;
        }
    }

    private static List<Instant> upcoming(StoredSchedule stored) {
        try {
            return Slots.of(stored.settings()).upcoming(stored.nextRun());
        } catch (UsageException e) {
            // A frequency that only a newer version understands must not hide the other schedules.
            return List.of(stored.nextRun());
        }
    }
}
