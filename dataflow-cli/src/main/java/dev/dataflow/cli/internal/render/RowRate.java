package dev.dataflow.cli.internal.render;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Estimates a progress bar's rows per second and time left, from the last few seconds. */
public final class RowRate {
    private static final long WINDOW_NANOS = Duration.ofSeconds(15).toNanos();

    private final Deque<Sample> samples = new ArrayDeque<>();

    private record Sample(long nanos, long rows, double share) {}

    /** @param share NaN if it is unknown */
    public void add(long nanos, long rows, double share) {
        // Reading has begun again, or has only now begun to tell its share.
        if (!samples.isEmpty()
                && (rows < samples.getLast().rows || Double.isNaN(samples.getLast().share) != Double.isNaN(share))) {
            samples.clear();
        }
        samples.addLast(new Sample(nanos, rows, share));
        while (nanos - samples.getFirst().nanos > WINDOW_NANOS) {
            samples.removeFirst();
        }
    }

    /** Empty until there are two samples. */
    public Optional<Double> rowsPerSecond() {
        return samples.size() < 2
                ? Optional.empty()
                : Optional.of((samples.getLast().rows - samples.getFirst().rows) / seconds());
    }

    public Optional<Duration> timeLeft() {
        double gained = samples.isEmpty() ? 0 : samples.getLast().share - samples.getFirst().share;
        return gained > 0
                ? Optional.of(Duration.ofSeconds((long) Math.ceil((1 - samples.getLast().share) * seconds() / gained)))
                : Optional.empty();
    }

    private double seconds() {
        return (samples.getLast().nanos - samples.getFirst().nanos) / 1e9;
    }
}
