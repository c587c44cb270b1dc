package dev.dataflow.runtime.internal.store;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Checkpoint;
import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.Partition;
import dev.dataflow.Progress;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.job.TimeArguments;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.PlainJson;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of the job table: the public {@link Job}, and what only workers need, such as its checkpoint.
 *
 * @param stalls how many attempts in a row, the current one included, have kept no progress
 * @param retries how often it has been queued again after failing
 * @param saved the text of its last checkpoint; it is read only when needed, so that a bad one harms no other job
 * @param partitionSpec for a partition, see {@link #specOf}; for a job that was split, the number of its partitions
 * @param hasChangeSets whether any attempt has begun one
 */
public record StoredJob(
        Job job,
        NewJob.Origin origin,
        @Nullable Long limit,
        int stalls,
        int retries,
        boolean cancelRequested,
        Recovery recovery,
        @Nullable String saved,
        @Nullable String partitionSpec,
        boolean hasChangeSets,
        Map<String, String> noticesByTopic) {
    private static final String POSITION = "position";
    private static final String SETTLED = "settled.";
    private static final String NOTE = "note.";
    private static final String FINAL_ACTION = "finalAction.outputs";
    private static final String REMEMBERED = "finalAction.remembered.";

    /** The text for a checkpoint and the worker's own notes, which hold for as long as it does. */
    static @Nullable String save(Checkpoint checkpoint, Map<String, String> notes) {
        Map<String, String> all = new HashMap<>();
        if (checkpoint.position() != null) {
            all.put(POSITION, checkpoint.position());
        }
        checkpoint.settled().forEach((key, value) -> all.put(SETTLED + key, value));
        notes.forEach((key, value) -> all.put(NOTE + key, value));
        return StoredJson.ofMap(all);
    }

    public Checkpoint checkpoint() {
        if (saved == null) {
            return Checkpoint.inheriting(StoredJson.map(origin.inherited()));
        }
        Map<String, String> all = StoredJson.map(saved);
        return new Checkpoint(
                job.counts(), all.get(POSITION), recovery, job.guarantee(), under(SETTLED, all), job.rows());
    }

    public Map<String, String> notes() {
        return under(NOTE, StoredJson.map(saved));
    }

    /** The notes which say that only the final action is left. They keep what a retry, which runs no dataflow, would lack. */
    public static Map<String, String> finalActionNotes(List<String> outputs, Map<String, String> remembered) {
        Map<String, String> notes = new HashMap<>();
        notes.put(FINAL_ACTION, PlainJson.write(outputs));
        remembered.forEach((key, value) -> notes.put(REMEMBERED + key, value));
        return notes;
    }

    /** It does not parse the checkpoint, since a job with a damaged one must still be able to fail. */
    public boolean hasStartedFinalAction() {
        return saved != null && saved.contains('"' + NOTE + FINAL_ACTION + '"');
    }

    public List<String> outputsBeforeFinalAction() {
        return StoredJson.list(notes().get(FINAL_ACTION));
    }

    public Map<String, String> rememberedBeforeFinalAction() {
        return under(REMEMBERED, notes());
    }

    private static Map<String, String> under(String prefix, Map<String, String> all) {
        Map<String, String> some = new HashMap<>();
        all.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                some.put(key.substring(prefix.length()), value);
            }
        });
        return some;
    }

    /** Present for a partition. */
    public Optional<Partition> partition() {
        return spec().map(it -> new Partition(requireNonNull(it.get("label")), requireNonNull(it.get("value"))));
    }

    /** For a partition, the watermark at the time when its job was split. */
    public Optional<String> watermarkAtSplit() {
        return spec().map(it -> it.get("watermark"));
    }

    /** The stored form of a partition: its part of the source, and the watermark when its job was split. */
    static String specOf(Partition partition, @Nullable String watermark) {
        Map<String, String> fields = new HashMap<>(Map.of("label", partition.label(), "value", partition.value()));
        if (watermark != null) {
            fields.put("watermark", watermark);
        }
        return PlainJson.write(fields);
    }

    private Optional<Map<String, String>> spec() {
        return job.parentId() == null ? Optional.empty() : Optional.of(StoredJson.map(partitionSpec));
    }

    public boolean isSplit() {
        return job.parentId() == null && partitionSpec != null;
    }

    /** Whether it waits for its partitions. */
    public boolean isWaiting() {
        return isSplit() && job.status() == Job.Status.RUNNING && job.worker() == null;
    }

    public Watermarks.Key watermarkKey() {
        Long scheduleId = job.scheduleId();
        return scheduleId != null
                ? Watermarks.Key.ofSchedule(scheduleId)
                : Watermarks.Key.ofType(job.type(), job.options());
    }

    public long id() {
        return job.id();
    }

    /** Its latest attempt, which must have been claimed. */
    public JobLease lease() {
        return new JobLease(job.id(), job.attempt(), requireNonNull(job.worker()));
    }

    /** Whether the lease is that of its latest attempt. */
    public boolean isAt(JobLease lease) {
        return job.attempt() == lease.attempt() && lease.worker().equals(job.worker());
    }

    /** Whether the lease still holds. */
    public boolean isRunningAt(JobLease lease) {
        return isAt(lease) && job.status() == Job.Status.RUNNING;
    }

    /** The time that it stands for. */
    public Instant slot() {
        return origin.slot() == null ? job.createdAt() : origin.slot();
    }

    public ZoneId zone() {
        return origin.zone() == null ? ZoneId.systemDefault() : TimeArguments.zone(origin.zone());
    }

    /** This pending job, as a claim leaves it. */
    StoredJob claimedBy(String worker, Instant now, int moreStalls) {
        Instant startedAt = job.startedAt() == null ? now : job.startedAt();
        Job running = changed(
                Job.Status.RUNNING,
                job.attempt() + 1,
                worker,
                startedAt,
                null,
                now,
                standing(job.counts(), job.rows()));
        return new StoredJob(
                running,
                origin,
                limit,
                stalls + moreStalls,
                retries,
                cancelRequested,
                recovery,
                saved,
                partitionSpec,
                hasChangeSets,
                noticesByTopic);
    }

    /** This running job, as it is when it completes with this checkpoint. */
    public Job completed(
            Checkpoint last,
            Instant startedAt,
            Instant endedAt,
            Map<String, String> notices,
            @Nullable Progress progress) {
        return changed(
                Job.Status.COMPLETED,
                job.attempt(),
                job.worker(),
                startedAt,
                endedAt,
                endedAt,
                new Standing(
                        last.counts(),
                        last.rows(),
                        last.guarantee(),
                        endedAt,
                        notices.values().stream().distinct().toList(),
                        progress));
    }

    /** This running job, as if it had counted nothing yet. */
    public Job uncounted() {
        return changed(
                job.status(),
                job.attempt(),
                job.worker(),
                requireNonNull(job.startedAt()),
                null,
                job.heartbeatAt(),
                standing(Counts.ZERO, null));
    }

    /** What a checkpoint changes. */
    private record Standing(
            Counts counts,
            @Nullable RowCounts rows,
            @Nullable Guarantee guarantee,
            @Nullable Instant progressAt,
            List<String> notices,
            @Nullable Progress progress) {}

    private Standing standing(Counts counts, @Nullable RowCounts rows) {
        return new Standing(counts, rows, job.guarantee(), job.progressAt(), job.notices(), job.progress());
    }

    private Job changed(
            Job.Status status,
            int attempt,
            @Nullable String worker,
            Instant startedAt,
            @Nullable Instant endedAt,
            @Nullable Instant heartbeatAt,
            Standing standing) {
        return new Job(
                job.id(),
                job.type(),
                job.label(),
                job.options(),
                status,
                attempt,
                job.priority(),
                job.dryRun(),
                job.parentId(),
                job.scheduleId(),
                job.scheduledFor(),
                job.afterId(),
                job.replayOf(),
                job.undoOf(),
                job.createdAt(),
                job.runAt(),
                startedAt,
                endedAt,
                heartbeatAt,
                standing.progressAt,
                worker,
                standing.counts,
                standing.rows,
                standing.guarantee,
                null,
                job.outputs(),
                job.preview(),
                standing.notices,
                standing.progress);
    }

    /** Whether it reads all of its source, or of its partition, and writes it for real. */
    public boolean isOrdinaryRun() {
        return !job.dryRun() && limit == null && job.replayOf() == null && job.undoOf() == null;
    }

    /** The name of the type that builds its dataflow, or that built the one that it undoes. */
    public String typeName() {
        return job.undoOf() == null ? job.type() : NewJob.undoneType(job.type());
    }

    /** Whether it has ended, and no approval can make it go on. */
    public boolean isOver() {
        return job.status().hasEnded() && job.status() != Job.Status.HELD;
    }
}
