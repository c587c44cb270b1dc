package dev.dataflow.benchmarks.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One contestant's turns in one case at one size. After a failure it takes no more. */
final class Score {
    final Contestant contestant;
    final long rows;

    private final List<Timing> timings = new ArrayList<>();
    private @Nullable String failure;

    Score(Contestant contestant, long rows) {
        this.contestant = contestant;
        this.rows = rows;
    }

    /** Takes a turn, and says how it went. */
    String play(Task task, Arena arena) {
        try {
            if (timings.isEmpty()) {
                contestant.install().in(arena);
            }
            Timing timing = contestant.turn().take(arena, task.prepare(arena));
            task.check(arena, contestant.step());
            timings.add(timing);
            return "job %d ms, process %d ms, its CPU %d ms"
                    .formatted(
                            timing.job().toMillis(),
                            timing.process().toMillis(),
                            arena.cpu().toMillis());
        } catch (Exception e) {
            failure = "FAILED: " + e;
            return failure;
        }
    }

    boolean failed() {
        return failure != null;
    }

    /** The median in seconds, or NaN after a failure. */
    double median(Function<Timing, Duration> which) {
        double[] sorted = seconds(which);
        return failed() ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The seconds of each turn, from the least. */
    double[] seconds(Function<Timing, Duration> which) {
        return timings.stream()
                .map(which)
                .mapToDouble(time -> time.toNanos() / 1e9)
                .sorted()
                .toArray();
    }
}
