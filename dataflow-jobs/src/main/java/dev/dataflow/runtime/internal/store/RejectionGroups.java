package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.Job;
import dev.dataflow.job.RejectionSummary;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Groups a job's rejections by reason, from all of them or from a sample of fixed size. */
record RejectionGroups(StoreSql sql) {
    // Runs of neighbours, not every nth: a fault that comes in a rhythm could hide between those.
    private static final int WINDOWS = 50;
    private static final int WINDOW = 100;
    private static final int MAX_GROUPS = 20;
    private static final int MAX_WORDS = 12;
    private static final String GAP = "…";

    private static final String QUOTED = "(?<!\\w)(?:'.*?'|\".*?\")(?!\\w)";

    /** The first group is what tells reasons apart although it looks like a value: a name, or an HTTP status. */
    private static final Pattern VALUE = Pattern.compile(
            "(\\b(?:column|field|header|constraint|relation|table|for key) " + QUOTED + "|\\banswered \\d{3})|" + QUOTED
                    + "|(?<==|contains )\\(.*\\)|(?<![\\w.-])[\\w.-]*[\\d@](?:[\\w.,:/@-]*\\w)?",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private record Seen(long jobId, long seq, String stage, String reason) {}

    private record Key(String stage, String pattern) {
        Key cutTo(int count) {
            List<String> words = List.of(pattern.split(" ", -1));
            return words.size() <= count
                    ? this
                    : new Key(stage, (String.join(" ", words.subList(0, count)) + " " + GAP).strip());
        }
    }

    /** @param jobs one job, or its partitions in order */
    RejectionSummary of(List<Job> jobs) {
        long total = jobs.stream().mapToLong(job -> job.counts().rejected()).sum();
        List<Seen> sample = sample(jobs, total);
        Map<Key, List<Seen>> groups =
                sample.stream().collect(Collectors.groupingBy(seen -> new Key(seen.stage, patternOf(seen.reason))));
        // Values that nothing marks as such leave many small groups, which are joined by how they begin.
        for (int words = MAX_WORDS; words >= 0 && groups.size() > MAX_GROUPS; words--) {
            groups = joinSmall(groups, words, sample.size() / (MAX_GROUPS / 2));
        }
        double scale = (double) total / Math.max(1, sample.size());
        return new RejectionSummary(
                total,
                sample.size(),
                groups.entrySet().stream()
                        .flatMap(group -> describe(group.getKey(), group.getValue(), scale).stream())
                        .sorted(Comparator.comparingLong((RejectionSummary.Group group) -> -group.count())
                                .thenComparingLong(group -> group.example().position()))
                        .toList());
    }

    private List<Seen> sample(List<Job> jobs, long total) {
        if (total <= WINDOWS * WINDOW) {
            return between(jobs, 0, total);
        }
        return LongStream.range(0, WINDOWS)
                .map(window -> window * (total - WINDOW) / (WINDOWS - 1))
                .boxed()
                .flatMap(after -> between(jobs, after, after + WINDOW).stream())
                .toList();
    }

    /** Counts the jobs' rejections as one series. */
    private List<Seen> between(List<Job> jobs, long after, long last) {
        List<Seen> seen = new ArrayList<>();
        long before = 0;
        for (Job job : jobs) {
            if (before < last && before + job.counts().rejected() > after) {
                seen.addAll(between(job.id(), after - before, last - before));
            }
            before += job.counts().rejected();
        }
        return seen;
    }

    private List<Seen> between(long jobId, long after, long last) {
        return sql.list(
                "SELECT seq, stage, reason FROM {rejection} WHERE job_id = ? AND seq > ? AND seq <= ?",
                row -> new Seen(jobId, row.number(), row.text(), row.text()),
                jobId,
                after,
                last);
    }

    private static String patternOf(String reason) {
        return VALUE.matcher(reason).replaceAll(match -> match.group(1) == null ? GAP : "$1");
    }

    private static Map<Key, List<Seen>> joinSmall(Map<Key, List<Seen>> groups, int words, int small) {
        Map<Key, List<Seen>> joined = new HashMap<>();
        groups.forEach((key, members) -> joined.computeIfAbsent(
                        members.size() > small ? key : key.cutTo(words), any -> new ArrayList<>())
                .addAll(members));
        return joined;
    }

    /** Empty if a retry from the start has deleted the rejections meanwhile. */
    private Optional<RejectionSummary.Group> describe(Key key, List<Seen> members, double scale) {
        Seen first = members.stream()
                .min(Comparator.comparingLong(Seen::jobId).thenComparingLong(Seen::seq))
                .orElseThrow();
        boolean alike = members.stream().allMatch(seen -> seen.reason.equals(first.reason));
        return new RejectionStore(sql)
                .find(first.jobId, first.seq)
                .map(example -> new RejectionSummary.Group(
                        key.stage,
                        alike ? first.reason : key.pattern,
                        Math.round(members.size() * scale),
                        example.rejection()));
    }
}
