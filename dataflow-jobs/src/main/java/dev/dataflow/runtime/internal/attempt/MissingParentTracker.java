package dev.dataflow.runtime.internal.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.Journal.KeyedItem;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.WaitingRows;
import dev.dataflow.runtime.internal.store.WaitingRows.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track, while a sync runs, of which rejections wait for their parent row. One stops waiting when its key is read
 * again, since trying it then would put old values over new.
 */
final class MissingParentTracker {
    private static final int MOST_KEYS = 100_000;

    private final RunningJob job;
    private @Nullable Map<String, Entry> byKey;

    MissingParentTracker(RunningJob job) {
        this.job = job;
    }

    synchronized boolean hasWaiting(StoreSql sql) {
        return !waiting(sql).isEmpty();
    }

    /** A dry run writes nothing, a replay reads nothing new, and a change set is applied only once. */
    boolean applies() {
        Job stored = job.attempt().stored.job();
        return !stored.dryRun()
                && !job.attempt().gathers
                && stored.replayOf() == null
                && (job.watermark().isUsed()
                        || (stored.parentId() != null
                                && JobWatermark.wasSetBy(job.lineage().root())));
    }

    /** @param firstSeq the number, among the job's rejections, of the batch's first */
    synchronized void record(StoreSql sql, Supplier<List<KeyedItem>> items, long firstSeq) {
        Map<String, Entry> waiting = waiting(sql);
        Set<Entry> added = new LinkedHashSet<>();
        List<Entry> outdated = new ArrayList<>();
        for (KeyedItem item : items.get()) {
            List<String> keys =
                    item.keys().stream().map(MissingParentTracker::digest).toList();
            for (String key : keys) {
                Entry older = waiting.get(key);
                if (older != null) {
                    older.keys().forEach(waiting::remove);
                    if (!added.remove(older)) {
                        outdated.add(older);
                    }
                }
            }
            // After a limited run the watermark stays, so the next job reads the row anyway.
            if (item.awaitingParent() >= 0 && !keys.isEmpty() && job.lineage().isOrdinaryRun() && hasRoom(waiting)) {
                Entry entry = new Entry(job.id(), firstSeq + item.awaitingParent(), keys);
                keys.forEach(key -> waiting.put(key, entry));
                added.add(entry);
            }
        }
        WaitingRows store = new WaitingRows(sql, job.sync());
        store.remove(outdated);
        store.add(List.copyOf(added));
        if (!added.isEmpty()) {
            job.notice(
                    "waiting for parents",
                    "Rows that were rejected for a missing parent are tried again by this sync's later jobs, for %d days."
                            .formatted(WaitingRows.PATIENCE.toDays()));
        }
    }

    private boolean hasRoom(Map<String, Entry> waiting) {
        if (waiting.size() >= MOST_KEYS) {
            job.notice(
                    "too many waiting for parents",
                    "More than %d rows lack their parent. The others are not tried again by themselves: use job:replay."
                            .formatted(MOST_KEYS));
        }
        return waiting.size() < MOST_KEYS;
    }

    private Map<String, Entry> waiting(StoreSql sql) {
        if (byKey == null) {
            Map<String, Entry> loaded = new HashMap<>();
            new WaitingRows(sql, job.sync())
                    .list()
                    .forEach(entry -> entry.keys().forEach(key -> loaded.put(key, entry)));
            byKey = loaded;
        }
        return byKey;
    }

    /** Of a fixed length, and with no secret to be read in it. */
    private static String digest(String key) {
        return UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString();
    }
}
