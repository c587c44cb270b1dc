package dev.dataflow.runtime.internal.service;

import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.UsageException;
import dev.dataflow.internal.engine.ReplayRoute;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobFamily;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.runtime.internal.store.RejectionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.store.StoredRejection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores a replay and gives it its rejections, in one transaction. Each rejection is taken by one replay only. Where that
 * rejected the item again, the newer rejection stands in for it, so a person can keep to the first job and its export.
 */
final class ReplayCreator {
    private static final int BATCH = 500;

    private final StoreSql sql;
    private final RejectionStore rejections;
    private final Map<Long, Optional<StoredJob>> earlier = new HashMap<>();
    private final List<RejectionStore.Taken> taken = new ArrayList<>();
    private final Map<Group, SortedMap<Integer, RejectionStore.Taken>> incomplete = new LinkedHashMap<>();
    private long count;

    private record Group(long jobId, long firstSeq, int size) {}

    ReplayCreator(StoreSql sql) {
        this.sql = sql;
        this.rejections = new RejectionStore(sql);
    }

    /** Refuses a job whose rejections cannot be replayed. */
    static void check(StoredJob stored) {
        Job job = stored.job();
        String refusal = null;
        if (!job.status().hasEnded()) {
            refusal = "has not ended. Wait for it, or cancel it";
        } else if (job.status() == Job.Status.HELD) {
            refusal = "is held. Approve it first, or cancel it and run the corrected source";
        } else if (job.undoOf() != null) {
            refusal = "is an undo, and its rejections are rows that it left as they were. Correct those in the table";
        } else if (job.dryRun()) {
            refusal = "was a dry run, which wrote nothing. Run it for real";
        } else if (job.counts().rejected() == 0) {
            refusal = "has no rejections to replay";
        } else if (leftNothing(stored)) {
            refusal = "did not complete, and nothing of it was kept. Mend the cause, then use job:retry";
        }
        if (refusal != null) {
            throw new UsageException("Job %d %s.".formatted(job.id(), refusal));
        }
    }

    private static boolean leftNothing(StoredJob stored) {
        return stored.job().status() != Job.Status.COMPLETED && stored.recovery() == Recovery.RESTART;
    }

    /** Returns the new job's id. It replays the rows of the file if there is one, and else all rejections. */
    long create(long jobId, Optional<Path> file) {
        JobStore jobs = new JobStore(sql);
        StoredJob original = jobs.lock(jobId);
        check(original);
        JobFamily family = JobFamily.of(sql, jobId);
        // A partition's rejections can be replayed through it as well as through its job.
        Set<Long> kept = family.members().stream()
                .map(member -> jobs.lock(member.id()))
                .filter(member -> !leftNothing(member))
                .map(StoredJob::id)
                .collect(Collectors.toSet());
        long id = jobs.add(NewJob.replayOf(original, family.settled())).orElseThrow();
        BiConsumer<StoredRejection, @Nullable String> wanted = (stored, corrected) -> {
            if (kept.contains(stored.jobId())) {
                take(id, stored, corrected);
            }
        };
        file.ifPresentOrElse(
                from -> RejectionFile.read(family, from, rejections, wanted),
                () -> family.rejections(rejections::pageAfter).forEachOrdered(stored -> wanted.accept(stored, null)));
        refuseIncompleteGroup();
        rejections.take(id, taken);
        if (count == 0) {
            String replays =
                    earlier.keySet().stream().sorted().map(String::valueOf).collect(Collectors.joining(", "));
            throw new UsageException(
                    earlier.isEmpty()
                            ? "There are no rows to replay."
                            : "These rejections of job %d have been taken by a replay already: see job %s."
                                    .formatted(jobId, replays));
        }
        return id;
    }

    private void take(long id, StoredRejection rejection, @Nullable String corrected) {
        Long by = rejection.replayedBy();
        if (by == null) {
            add(id, rejection, corrected);
            return;
        }
        StoredJob replay = earlier.computeIfAbsent(by, this::lockAndRelease).orElse(null);
        if (replay == null || !replay.isOver()) {
            return;
        }
        if (rejection.replayPosition() <= reached(replay)) {
            rejections.ofItem(by, rejection.replayPosition()).forEach(again -> take(id, again, corrected));
        } else if (replay.recovery() != Recovery.MANUAL) {
            add(id, rejection, corrected);
        }
    }

    /** What an ended replay did not reach is free again, unless it may have written beyond its checkpoint. */
    private Optional<StoredJob> lockAndRelease(long replayId) {
        JobStore jobs = new JobStore(sql);
        Optional<StoredJob> replay = jobs.find(replayId).map(found -> jobs.lock(replayId));
        replay.filter(it -> it.isOver() && it.recovery() != Recovery.MANUAL)
                .ifPresent(it -> rejections.releaseAfter(replayId, reached(it)));
        return replay;
    }

    private static long reached(StoredJob replay) {
        return leftNothing(replay) ? 0 : replay.job().counts().read();
    }

    /** A group's lines are added together once all have come, so a file may have them in any order. */
    private void add(long id, StoredRejection rejection, @Nullable String corrected) {
        ReplayRoute.Member member = ReplayRoute.memberOf(rejection.rejection());
        if (member == null) {
            append(id, rejection, corrected);
            return;
        }
        Group group = new Group(rejection.jobId(), rejection.seq() - member.index(), member.size());
        SortedMap<Integer, RejectionStore.Taken> lines = incomplete.computeIfAbsent(group, any -> new TreeMap<>());
        lines.put(member.index(), new RejectionStore.Taken(rejection, 0, corrected));
        if (lines.size() == member.size()) {
            incomplete.remove(group);
            lines.values().forEach(line -> append(id, line.stored(), line.corrected()));
        }
    }

    private void refuseIncompleteGroup() {
        incomplete.forEach((group, lines) -> {
            throw new UsageException(
                    "Rejections %d to %d of job %d are the lines of one group, and the replay has only %d of them. Keep all their rows. To leave a line out, empty its own cells and keep those from _reason on."
                            .formatted(group.firstSeq, group.firstSeq + group.size - 1, group.jobId, lines.size()));
        });
    }

    private void append(long id, StoredRejection rejection, @Nullable String corrected) {
        taken.add(new RejectionStore.Taken(rejection, ++count, corrected));
        if (taken.size() == BATCH) {
            rejections.take(id, taken);
            taken.clear();
        }
    }
}
