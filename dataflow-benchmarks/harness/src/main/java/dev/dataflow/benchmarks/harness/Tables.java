package dev.dataflow.benchmarks.harness;

import dev.dataflow.benchmarks.harness.Contestant.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;

/** The results as Markdown. */
final class Tables {
    private final List<String> peers = new ArrayList<>();
    private final List<String> wide = new ArrayList<>();

    void compare(String name, Case.Target target, List<Score> scores) {
        Function<Timing, Duration> judged = target.wholeProcess() ? Timing::process : Timing::job;
        double product = best(scores, Role.PRODUCT, judged);
        double speedUp = best(scores, Role.PEER, judged) / product;
        double overFloor = product / best(scores, Role.FLOOR, judged);
        StringJoiner verdict = new StringJoiner("; ");
        if (target.speedUp() > 0) {
            verdict.add(String.format(
                    Locale.ROOT,
                    "%.1fx%s: %s",
                    target.speedUp(),
                    target.wholeProcess() ? " as a process" : "",
                    met(speedUp - target.speedUp())));
        }
        if (target.hasFloor()) {
            verdict.add(String.format(
                    Locale.ROOT, "%.2f of floor: %s", target.overFloor(), met(target.overFloor() - overFloor)));
        }
        for (Score score : scores) {
            String ratios = score.contestant.role() == Role.PRODUCT
                    ? String.join(" | ", ratio(speedUp), ratio(overFloor), verdict.toString())
                    : " | | ";
            peers.add(String.format(
                    Locale.ROOT, "| %s | %s | %s | %s |", name, score.contestant.name(), times(score), ratios));
        }
    }

    void growth(String name, Score small, Score large) {
        double each = small.median(Timing::job) / small.rows * 1e6;
        double eachOfMore = large.median(Timing::job) / large.rows * 1e6;
        wide.add(String.format(
                Locale.ROOT,
                "| %s | %s | %s | %s | %s | %s |",
                name,
                times(small),
                ratio(each),
                times(large),
                ratio(eachOfMore),
                ratio(eachOfMore / each)));
    }

    void print() {
        print(
                peers,
                "case",
                "contestant",
                "rows",
                "job, s (range)",
                "process, s",
                "fastest peer ÷ Dataflow",
                "Dataflow ÷ floor",
                "target");
        print(
                wide,
                "case",
                "rows",
                "job, s (range)",
                "process, s",
                "µs a row",
                "rows",
                "job, s (range)",
                "process, s",
                "µs a row",
                "growth a row");
    }

    private static void print(List<String> rows, String... header) {
        if (!rows.isEmpty()) {
            System.out.printf("%n| %s |%n|%s%n", String.join(" | ", header), "---|".repeat(header.length));
            rows.forEach(System.out::println);
        }
    }

    /** NaN if nobody has the role, or if one of them failed: that one might have been the fastest. */
    private static double best(List<Score> scores, Role role, Function<Timing, Duration> judged) {
        return scores.stream()
                .filter(score -> score.contestant.role() == role)
                .mapToDouble(score -> score.median(judged))
                .min()
                .orElse(Double.NaN);
    }

    private static String times(Score score) {
        if (score.failed()) {
            return String.format(Locale.ROOT, "%,d | FAILED | FAILED", score.rows);
        }
        double[] jobs = score.seconds(Timing::job);
        return String.format(
                Locale.ROOT,
                "%,d | %.2f (%.2f–%.2f) | %.2f",
                score.rows,
                score.median(Timing::job),
                jobs[0],
                jobs[jobs.length - 1],
                score.median(Timing::process));
    }

    private static String met(double margin) {
        return Double.isNaN(margin) ? "not measured" : margin >= 0 ? "met" : "**missed**";
    }

    private static String ratio(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.2f", value);
    }
}
