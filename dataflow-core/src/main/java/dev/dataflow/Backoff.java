package dev.dataflow;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Waits that double with each retry, from the first up to the longest. */
public record Backoff(Duration first, Duration longest) {
    /** Doubles so many times at most. */
    public static Backoff doubling(Duration first, int times) {
        return new Backoff(first, first.multipliedBy(1L << times));
    }

    /** The wait before the next try, when there have been so many retries already. It is never below the first. */
    public Duration after(int retries) {
        Duration wait = first;
        for (int i = 0; i < retries && !wait.isZero() && wait.compareTo(longest) < 0; i++) {
            wait = Collections.min(List.of(wait.multipliedBy(2), longest));
        }
        return wait;
    }
}
