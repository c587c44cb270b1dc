package dev.dataflow.runtime.internal.store;

import dev.dataflow.Counts;
import dev.dataflow.Rejection;
import dev.dataflow.job.NumberedRejection;
import dev.dataflow.job.RejectionSummary;
import dev.dataflow.runtime.internal.database.KeysetPages;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Reads a job's rejections as one list, also where its partitions hold them.
 *
 * @param members its partitions in order, or else the job alone
 */
public record JobFamily(long id, List<StoredJob> members) {

    public static JobFamily of(StoreSql sql, long id) {
        StoredJob job = new JobStore(sql).get(id);
        return new JobFamily(id, job.isSplit() ? new PartitionStore(sql).of(id) : List.of(job));
    }

    public boolean has(long member) {
        return members.stream().anyMatch(job -> job.id() == member);
    }

    /** @param pageAfter gives the next of a member's rejections, from its id and the number of the last */
    public Stream<StoredRejection> rejections(BiFunction<Long, Long, List<StoredRejection>> pageAfter) {
        // Not flatMap over the members, whose iterator would hold all of a member's rejections at once.
        return KeysetPages.after(last -> {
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

    public RejectionSummary summary(StoreSql sql) {
        return new RejectionGroups(sql).of(members.stream().map(StoredJob::job).toList());
    }

    /** The rejection as its job shows it: counted on from the items of the members before its own. */
    public Rejection shown(StoredRejection stored) {
        Rejection it = stored.rejection();
        long position = before(stored, Counts::read) + it.position();
        return new Rejection(position, it.line(), it.stage(), it.reason(), it.item(), it.route());
    }

    /** The rejections after the one with this number. They are numbered from 1, through all members. */
    public List<NumberedRejection> page(long number, int limit, RejectionStore store) {
        Map<Long, Long> passed = new HashMap<>();
        long left = number;
        for (StoredJob member : members) {
            passed.put(member.id(), Math.max(0, left));
            left -= member.job().counts().rejected();
        }
        return rejections((member, seq) -> store.pageAfter(member, Math.max(seq, passed.getOrDefault(member, 0L))))
                .limit(limit)
                .map(it -> new NumberedRejection(before(it, Counts::rejected) + it.seq(), shown(it), it.replayedBy()))
                .toList();
    }

    private long before(StoredRejection stored, ToLongFunction<Counts> count) {
        return members.stream()
                .takeWhile(member -> member.id() != stored.jobId())
                .mapToLong(member -> count.applyAsLong(member.job().counts()))
                .sum();
    }

    /** The decisions on which they agree. A replay cannot tell which of two others holds for a row. */
    public Map<String, String> settled() {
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
