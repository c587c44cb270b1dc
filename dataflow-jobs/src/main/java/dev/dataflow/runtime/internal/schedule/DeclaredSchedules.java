package dev.dataflow.runtime.internal.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.Schedule.Missed;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.ScheduleStore;
import dev.dataflow.runtime.internal.store.StoredSchedule;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Brings the stored schedules into line with those that this application declares.
 *
 * <p>It never removes one. During a rolling deploy another version may still declare it, and its pause and watermark
 * must outlive that; instead, a declared schedule gets jobs only from the processes that declare it.
 */
final class DeclaredSchedules {
    private final StoreDatabase database;
    private final ScheduleEditor editor;
    private final Map<String, ScheduleDeclaration> byName = new TreeMap<>();
    private boolean stored;

    /** @throws DataflowException if a declaration is wrong; the database is not touched yet */
    DeclaredSchedules(StoreDatabase database, ScheduleEditor editor, List<ScheduleDeclaration> declarations) {
        this.database = database;
        this.editor = editor;
        for (ScheduleDeclaration declaration : declarations) {
            if (byName.put(declaration.name(), declaration) != null) {
                throw new DataflowException("Two schedules are declared as '%s'. Give each a name of its own."
                        .formatted(declaration.name()));
            }
            try {
                create(declaration, Instant.EPOCH);
            } catch (UsageException e) {
                throw new DataflowException(
                        "The declared schedule '%s' is wrong. %s".formatted(declaration.name(), e.getMessage()), e);
            }
        }
    }

    /** Stores the declarations, if this process has not yet done so. */
    synchronized void reconcile() {
        if (stored || byName.isEmpty()) {
            return;
        }
        database.change(sql -> {
            ScheduleStore store = new ScheduleStore(sql);
            Instant now = sql.now();
            Map<String, StoredSchedule> existing = new HashMap<>();
            store.declared().forEach(schedule -> existing.put(schedule.declaredName(), schedule));
            for (ScheduleDeclaration declaration : byName.values()) {
                StoredSchedule old = existing.get(declaration.name());
                if (old == null) {
                    store.add(create(declaration, now));
                } else if (!change(old, declaration, now).equals(old)) {
                    store.update(change(store.lock(old.id()), declaration, now));
                }
            }
        });
        stored = true;
    }

    private StoredSchedule create(ScheduleDeclaration declaration, Instant now) {
        StoredSchedule made = editor.create(declaration.request(), declaration.name(), now);
        if (declaration.start() == ScheduleDeclaration.Start.AT_FIRST_SLOT) {
            return made;
        }
        Instant later = Slots.of(made.settings()).after(now);
        return new StoredSchedule(0, declaration.name(), made.settings(), made.enabled(), later, null, 0);
    }

    private StoredSchedule change(StoredSchedule old, ScheduleDeclaration declaration, Instant now) {
        ScheduleRequest declared = declaration.request();
        // What a declaration stops saying goes back to its default, but the status is the operator's. A zone that is
        // left out stays too: hosts in different zones would otherwise move the slots at each start.
        ScheduleRequest changes = new ScheduleRequest(
                declared.type(),
                declared.frequency(),
                create(declaration, now).settings().label(),
                requireNonNullElse(declared.options(), ""),
                declared.firstRun(),
                declared.zone(),
                requireNonNullElse(declared.missed(), Missed.ONCE),
                null);
        return editor.change(old, changes, now);
    }

    /** Whether some application declared the schedule, but not this one. */
    boolean isDormant(StoredSchedule schedule) {
        return schedule.declaredName() != null && !byName.containsKey(schedule.declaredName());
    }

    boolean declares(StoredSchedule schedule) {
        return schedule.declaredName() != null && byName.containsKey(schedule.declaredName());
    }

    /** The names of those that run whenever a worker starts. */
    List<String> startingWithWorkers() {
        return byName.values().stream()
                .filter(declaration -> declaration.start() == ScheduleDeclaration.Start.WITH_EACH_WORKER)
                .map(ScheduleDeclaration::name)
                .toList();
    }
}
