package dev.dataflow.runtime.internal.attempt;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.internal.WatermarkTime;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a watermark that is a time at or below what the source's clock showed when the job's first attempt began. */
final class WatermarkClock {
    /** By how many milliseconds the source's clock is ahead of the store's, at least. */
    private static final String SKEW = "watermark.skew";

    private static final String OFFSETS = "watermark.offsets";

    /** The store's time when the watermark was set, if that was before anything was read. */
    private static final String BOUND_AT = "watermark.bound";

    /** Two clocks that agree can seem this far apart: HTTP's Date has only whole seconds. */
    private static final Duration TOLERANCE = Duration.ofSeconds(2);

    private static final Duration RECENT = Duration.ofDays(365);
    private static final ZoneOffset EASTERNMOST = ZoneOffset.ofHours(14);
    private static final ZoneOffset WESTERNMOST = ZoneOffset.ofHours(-12);

    private final StoredJob stored;
    private final Map<String, String> notes;
    private final long createdAt = System.nanoTime();

    /** @param notes are stored with each checkpoint */
    WatermarkClock(StoredJob stored, Map<String, String> notes) {
        this.stored = stored;
        this.notes = notes;
    }

    boolean knowsSource() {
        return notes.containsKey(SKEW);
    }

    boolean knowsZone() {
        return notes.containsKey(OFFSETS);
    }

    void sourceShows(Instant now, List<ZoneOffset> offsets) {
        notes.put(SKEW, Long.toString(Duration.between(storeTime(), now).toMillis()));
        if (!offsets.isEmpty()) {
            notes.put(OFFSETS, offsets.stream().map(ZoneOffset::getId).collect(joining(" ")));
        }
    }

    /** Takes the slowest clock that a partition saw, since a job that is split opens no reader itself. */
    void learnFrom(List<StoredJob> partitions) {
        partitions.stream()
                .map(StoredJob::notes)
                .filter(theirs -> theirs.containsKey(SKEW))
                .min(Comparator.comparing(WatermarkClock::skew))
                .ifPresent(theirs -> Stream.of(SKEW, OFFSETS)
                        .filter(theirs::containsKey)
                        .forEach(key -> notes.put(key, theirs.get(key))));
    }

    void boundSet() {
        notes.put(BOUND_AT, storeTime().toString());
    }

    boolean isBound() {
        return notes.containsKey(BOUND_AT);
    }

    void boundReplaced() {
        notes.remove(BOUND_AT);
    }

    /** Whether the text, read as an epoch number, lies in the last year, as a counter's value seldom would. */
    boolean isRecent(String number) {
        return WatermarkTime.parse(number, true)
                .map(time -> time.instant(ZoneOffset.UTC))
                .filter(time -> time.isAfter(storeTime().minus(RECENT))
                        && time.isBefore(storeTime().plus(Duration.ofDays(1))))
                .isPresent();
    }

    /** What to leave in place of this time; empty if it is early enough. */
    Optional<String> cap(WatermarkTime time) {
        Instant start = requireNonNull(stored.job().startedAt()).plus(skew(notes));
        ZoneOffset offset = offsetOf(time);
        String boundAt = notes.get(BOUND_AT);
        Instant latest = boundAt == null
                ? start
                : Instant.parse(boundAt).plus(skew(notes)).plus(TOLERANCE);
        return time.instant(offset).isAfter(latest) ? Optional.of(before(start, time, offset)) : Optional.empty();
    }

    /**
     * What to read in place of a time that an earlier job left far ahead of the clock; empty for any other.
     *
     * @param left when it was stored
     * @param job the job that left it, unless that was deleted
     */
    static Optional<String> mend(WatermarkTime time, Instant left, Optional<StoredJob> job) {
        if (job.isPresent() && job.get().notes().containsKey(SKEW)) {
            return Optional.empty();
        }
        return Optional.of(before(job.map(it -> it.job().startedAt()).orElse(left), time, WESTERNMOST));
    }

    static boolean isFarAhead(WatermarkTime time, Instant of) {
        return time.instant(EASTERNMOST).isAfter(of.plus(Duration.ofMinutes(5)));
    }

    /** A change later in the same second or day gets the same stamp, which a query with {@code >} would pass over. */
    private static String before(Instant start, WatermarkTime model, ZoneOffset offset) {
        return model.spell(model.unit().toSeconds() > 0 ? start.minus(model.unit()) : start, offset);
    }

    /** Of the offsets that a local time may have, the westernmost at which it has been that late; else the westernmost. */
    private ZoneOffset offsetOf(WatermarkTime time) {
        Instant now = storeTime().plus(skew(notes)).plus(TOLERANCE);
        String known = notes.get(OFFSETS);
        List<ZoneOffset> offsets = (known == null
                        ? Stream.of(ZoneOffset.UTC, stored.zone().getRules().getOffset(now))
                        : Stream.of(known.split(" ", -1)).map(ZoneOffset::of))
                .sorted(Comparator.comparingInt(ZoneOffset::getTotalSeconds))
                .toList();
        return offsets.stream()
                .filter(offset -> !time.instant(offset).isAfter(now))
                .findFirst()
                .orElse(offsets.get(0));
    }

    private Instant storeTime() {
        return requireNonNull(stored.job().heartbeatAt()).plusNanos(System.nanoTime() - createdAt);
    }

    private static Duration skew(Map<String, String> notes) {
        return Duration.ofMillis(Long.parseLong(notes.getOrDefault(SKEW, "0")));
    }
}
