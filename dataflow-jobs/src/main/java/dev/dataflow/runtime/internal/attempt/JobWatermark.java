package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.DataflowException;
import dev.dataflow.SourceObserver;
import dev.dataflow.UsageException;
import dev.dataflow.Watermark;
import dev.dataflow.internal.WatermarkTime;
import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.PartitionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.store.WatermarkStore;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job's watermark, which must pass no change that the job may not have seen. Every attempt reads what the first read,
 * and keeps the bound that the first set. {@link WatermarkClock} caps a time, and {@link WatermarkOrder} any other value.
 */
public final class JobWatermark implements Watermark, SourceObserver {
    private static final String WAS_READ = "watermark.read";
    private static final String FROM = "watermark.from";
    private static final String TO = "watermark.to";

    /** What is read in place of a stored time that lies in the future. */
    private static final String MENDED = "watermark.mended";

    /** The job that left the stored value; empty if a person did. */
    private static final String LEFT_BY = "watermark.by";

    private static final String SHIFTED = "watermark.shifted";

    /** For a job that runs whole: the value when its final action started, or empty; and what it would have left then. */
    private static final String BEFORE_ACTION = "watermark.beforeAction";

    private static final String SAFE_BEFORE_ACTION = "watermark.safe";

    private final StoreDatabase database;
    private final StoredJob stored;
    private final BiConsumer<String, String> notices;
    private final Map<String, String> notes = new HashMap<>();
    private final WatermarkClock clock;
    private final WatermarkOrder order;
    private boolean pinned;
    private boolean built;
    private boolean frozen;
    private boolean numbersAreTimes;
    private @Nullable String previous;
    private @Nullable String start;

    JobWatermark(StoreDatabase database, StoredJob stored, BiConsumer<String, String> notices) {
        this.notices = notices;
        this.database = database;
        this.stored = stored;
        this.clock = new WatermarkClock(stored, notes);
        this.order = new WatermarkOrder(notes, notices);
        if (stored.saved() != null) {
            notes.putAll(stored.notes());
            pinned = notes.containsKey(TO);
            if (stored.isSplit() || stored.job().counts().read() > 0) {
                order.resumes(notes.getOrDefault(TO, ""));
            }
        }
    }

    @Override
    public synchronized Optional<String> get() {
        boolean partition = stored.job().parentId() != null;
        if (!partition && !notes.containsKey(WAS_READ)) {
            database.read(sql -> new WatermarkStore(sql).list(stored.watermarkKey()))
                    .forEach(this::beginWith);
        }
        notes.put(WAS_READ, "");
        return partition ? stored.watermarkAtSplit() : note(MENDED).or(() -> note(FROM));
    }

    private void beginWith(Watermarks.Entry entry) {
        notes.put(FROM, entry.value());
        notes.put(LEFT_BY, Objects.toString(entry.jobId(), ""));
        WatermarkTime.parse(entry.value(), numbersAreTimes)
                .filter(time -> entry.jobId() != null && WatermarkClock.isFarAhead(time, entry.updatedAt()))
                .flatMap(time -> WatermarkClock.mend(time, entry.updatedAt(), database.read(this::earlierJob)))
                .ifPresent(mended -> {
                    notes.put(MENDED, mended);
                    notices.accept(
                            "stored watermark",
                            ("Job %d left the watermark %s, which lay in the future, so this job reads from %s."
                                            + " To read from another time, use state:set.")
                                    .formatted(entry.jobId(), entry.value(), mended));
                });
    }

    @Override
    public synchronized void set(String value) {
        if (stored.job().parentId() != null) {
            throw new UsageException(
                    "A partition sees only some of the items, so it cannot set the watermark. Set it where the partitions are listed, or in the final action.");
        }
        if (value.indexOf('\0') >= 0) {
            throw new DataflowException(
                    "A watermark cannot hold the character NUL. Encode it, for instance in Base64.");
        }
        if (pinned || frozen) {
            return;
        }
        String before = notes.put(TO, value);
        if (!built) {
            clock.boundSet();
        } else if (!value.equals(before)) {
            previous = before;
            clock.boundReplaced();
            order.saw(value);
        }
    }

    @Override
    public synchronized void readsInOrder(boolean inOrder) {
        order.declare(inOrder);
    }

    @Override
    public synchronized boolean needsClock() {
        return isUsed() && !clock.knowsSource();
    }

    @Override
    public synchronized void clockShows(Instant now, List<ZoneOffset> offsets) {
        clock.sourceShows(now, offsets);
    }

    @Override
    public synchronized void resumesBy(String column, Predicate<String> isLatest) {
        order.resumesBy(column, isLatest);
    }

    @Override
    public synchronized void pageTurns() {
        if (isUsed()) {
            order.pageTurns(notes.getOrDefault(TO, ""));
        }
    }

    @Override
    public synchronized void pagesShifted() {
        notes.put(SHIFTED, "");
    }

    @Override
    public synchronized void follows(String column, String first) {
        order.follows(column);
        start = first;
    }

    @Override
    public synchronized void numbersAreTimes() {
        numbersAreTimes = true;
    }

    /** From here on, a value that is set follows the items, and so is as true for this attempt as for the first. */
    synchronized void dataflowBuilt() {
        pinned = false;
        built = true;
    }

    /** Settles what the reading allows now, since a retry of the final action no longer knows how the source was read. */
    synchronized void readingEnded() {
        if (!stored.isSplit() && !notes.containsKey(BEFORE_ACTION)) {
            note(TO).flatMap(value -> database.read(sql -> safe(value, sql)))
                    .ifPresent(safe -> notes.put(SAFE_BEFORE_ACTION, safe));
            notes.put(BEFORE_ACTION, note(TO).orElse(""));
        }
    }

    /** While it is frozen, what is set is ignored. */
    synchronized void freeze(boolean on) {
        frozen = on;
    }

    /** Whether a job that was split has set its watermark. */
    static boolean wasSetBy(StoredJob parent) {
        return parent.notes().containsKey(TO);
    }

    /** Whether the stored watermark is no longer the one that the job began with. */
    public static boolean hasMovedSince(StoredJob stored, StoreSql sql) {
        Map<String, String> notes = stored.notes();
        return stored.isOrdinaryRun()
                && notes.containsKey(WAS_READ)
                && !new WatermarkStore(sql)
                        .list(stored.watermarkKey()).stream()
                                .findFirst()
                                .map(Watermarks.Entry::value)
                                .equals(Optional.ofNullable(notes.get(FROM)));
    }

    /** What goes with a checkpoint. */
    synchronized Map<String, String> notes() {
        return Map.copyOf(notes);
    }

    synchronized boolean willMove() {
        return note(TO).or(() -> note(MENDED)).isPresent() && stored.isOrdinaryRun();
    }

    /** Moves the stored watermark, unless someone else has since this job read it. */
    public synchronized void advance(StoreSql sql) {
        WatermarkStore states = new WatermarkStore(sql);
        if (notes.containsKey(WAS_READ) && !states.lock(stored.watermarkKey()).equals(note(FROM))) {
            notices.accept("watermark", "The watermark was changed while this job ran, and has been left as it is.");
            return;
        }
        safe(note(TO).or(() -> note(MENDED)).orElseThrow(), sql)
                .filter(value -> !isSetByHand(value))
                .ifPresent(value -> states.set(stored.watermarkKey(), value, stored.id()));
    }

    private Optional<String> safe(String value, StoreSql sql) {
        if (value.equals(notes.get(BEFORE_ACTION))) {
            return note(SAFE_BEFORE_ACTION);
        }
        List<StoredJob> partitions = stored.isSplit() ? new PartitionStore(sql).of(stored.id()) : List.of();
        if (notes.containsKey(SHIFTED)
                || partitions.stream().anyMatch(it -> it.notes().containsKey(SHIFTED))) {
            notices.accept(
                    "watermark",
                    "The job left the watermark as it was, so the next job reads what this one may have missed.");
            return note(MENDED);
        }
        if (!clock.knowsSource()) {
            clock.learnFrom(partitions);
        }
        Optional<WatermarkTime> time = timeIn(value);
        // In a zone that nobody has told, the clock alone may leave a time hours too late.
        boolean byOrder = time.map(it -> it.offset() == null && !clock.knowsZone())
                .orElseGet(() -> WatermarkOrder.isNumber(value) || order.followsField());
        return (byOrder && !clock.isBound() ? heldByOrder(value, sql) : Optional.of(value)).map(this::capped);
    }

    private Optional<String> heldByOrder(String value, StoreSql sql) {
        if (stored.isSplit() || "".equals(notes.get(BEFORE_ACTION))) {
            return order.holdAfterReading(value, order.atBreak());
        }
        if (notes.containsKey(BEFORE_ACTION)) {
            return note(SAFE_BEFORE_ACTION).flatMap(safe -> order.holdAfterReading(value, Optional.of(safe)));
        }
        return order.hold(
                value,
                note(MENDED).or(() -> note(FROM)).or(() -> Optional.ofNullable(start)),
                () -> earlierJob(sql).map(job -> job.notes().get(TO)));
    }

    private String capped(String value) {
        Optional<String> cap =
                isSetByHand(value) ? Optional.empty() : timeIn(value).flatMap(clock::cap);
        if (cap.isEmpty()) {
            return value;
        }
        String left = note(FROM)
                .filter(from ->
                        isSetByHand(from) && timeIn(from).flatMap(clock::cap).isPresent())
                .orElse(cap.get());
        notices.accept(
                "watermark clock",
                ("The job left the watermark at %s, not %s, which is later than the %s clock when the job began. The"
                                + " next job reads what lies between again. If that time is wrong, correct it in the source.")
                        .formatted(left, value, clock.knowsSource() ? "source's" : "job store's"));
        return left;
    }

    private Optional<WatermarkTime> timeIn(String value) {
        return WatermarkTime.parse(
                value,
                numbersAreTimes
                        || (!order.followsId()
                                && Stream.of(value, previous, notes.get(FROM))
                                        .anyMatch(seen -> seen != null && clock.isRecent(seen))));
    }

    private boolean isSetByHand(String value) {
        return "".equals(notes.get(LEFT_BY)) && value.equals(notes.get(FROM));
    }

    private Optional<StoredJob> earlierJob(StoreSql sql) {
        return note(LEFT_BY).filter(id -> !id.isEmpty()).flatMap(id -> new JobStore(sql).find(Long.parseLong(id)));
    }

    /** Whether the job is a sync, as far as its dataflow has shown yet. */
    @Override
    public synchronized boolean isUsed() {
        return notes.containsKey(WAS_READ) || notes.containsKey(TO);
    }

    private Optional<String> note(String key) {
        return Optional.ofNullable(notes.get(key));
    }
}
