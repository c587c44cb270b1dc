package dev.dataflow.worker;

import dev.dataflow.store.JobStore;
import dev.dataflow.store.Pages;
import dev.dataflow.store.PartitionStore;
import dev.dataflow.store.Sql;
import dev.dataflow.store.StoredJob;
import dev.dataflow.store.StoredRejection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The jobs that hold one job's rejections.
 *
 * @param members its partitions in order, or else the job alone
 */
record Family(long id, List<StoredJob> members) {

    static Family of(Sql sql, long id) {
        StoredJob job = new JobStore(sql).get(id);
        return new Family(id, job.isSplit() ? new PartitionStore(sql).of(id) : List.of(job));
    }

    boolean has(long member) {
        return members.stream().anyMatch(job -> job.id() == member);
    }

    /** @param pageAfter gives the next of a member's rejections, from its id and the number of the last */
    Stream<StoredRejection> rejections(BiFunction<Long, Long, List<StoredRejection>> pageAfter) {
        // Not flatMap, whose iterator would hold all of a member's rejections at once.
        return Pages.after(last -> {
            for (StoredJob member : members) {
                if (last == null || member.id() >= last.jobId()) {
                    long seq = last != null && member.id() == last.jobId() ? last.seq() : 0;
                    List<StoredRejection> page = pageAfter.apply(member.id(), seq);
                    if (!page.isEmpty()) {
                        return page;
                    }
                }
            }
            return List.of();
        });
    }

    /** How many items the members before this one have read. */
    long readBefore(long member) {
        return members.stream()
                .takeWhile(job -> job.id() != member)
                .mapToLong(job -> job.job().counts().read())
                .sum();
    }

    /** The decisions on which they agree. A replay cannot tell which of two others holds for a row. */
    Map<String, String> settled() {
        Map<String, String> agreed = new HashMap<>();
        Set<String> disputed = new HashSet<>();
        for (StoredJob member : members) {
            member.checkpoint().settled().forEach((key, value) -> {
                if (!agreed.computeIfAbsent(key, any -> value).equals(value)) {
                    disputed.add(key);
                }
            });
        }
        agreed.keySet().removeAll(disputed);
        return agreed;
    }
}
