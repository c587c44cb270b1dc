package dev.dataflow.runtime.internal.service;

import dev.dataflow.UsageException;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.store.ScheduleStore;
import dev.dataflow.runtime.internal.store.WatermarkStore;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.util.List;
import java.util.Objects;

/** Shows and changes watermarks for people, who name types by alias and spell options as they like. */
record StoredWatermarks(WorkerContext context) implements Watermarks {

    @Override
    public List<Entry> list(Key key) {
        Key stored = asStored(key);
        return context.database().read(sql -> new WatermarkStore(sql).list(stored));
    }

    @Override
    public Entry set(Key key, String value) {
        Key stored = asStored(key);
        return context.database().transaction(sql -> {
            WatermarkStore store = new WatermarkStore(sql);
            Key one = stored.type() != null && stored.options() == null ? only(store, stored) : stored;
            store.set(one, value, null);
            return store.list(one).get(0);
        });
    }

    @Override
    public List<Entry> reset(Key key) {
        Key stored = asStored(key);
        return context.database().transaction(sql -> {
            WatermarkStore store = new WatermarkStore(sql);
            List<Entry> before = store.list(stored);
            before.forEach(entry -> store.remove(entry.key()));
            return before;
        });
    }

    private Key only(WatermarkStore store, Key ofType) {
        String type = Objects.requireNonNull(ofType.type());
        List<Entry> all = store.list(ofType);
        if (all.size() > 1) {
            throw new UsageException(
                    "'%s' has %d watermarks, each for other options. Give the options of the one to set."
                            .formatted(type, all.size()));
        }
        return all.isEmpty() ? asStored(Key.ofType(type, "{}")) : all.get(0).key();
    }

    private Key asStored(Key key) {
        Long scheduleId = key.scheduleId();
        if (scheduleId != null) {
            context.database().read(sql -> new ScheduleStore(sql).get(scheduleId));
            return Key.ofSchedule(scheduleId);
        }
        RegisteredType type = context.types().get(Objects.requireNonNull(key.type()));
        return new Key(null, type.name(), key.options() == null ? null : type.canonical(key.options()));
    }
}
