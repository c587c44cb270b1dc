package dev.dataflow.http;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Waiting that a stop of the run cuts short. */
final class Waits {
    static final long TICK_MILLIS = 50;

    private Waits() {}

    static void pause(Duration length, RunContext context) {
        long end = System.nanoTime() + length.toNanos();
        for (long left = length.toNanos(); !context.isStopping(); left = end - System.nanoTime()) {
            if (left <= 0) {
                return;
            }
            try {
                TimeUnit.NANOSECONDS.sleep(Math.min(left, TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS)));
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        }
        throw stopped();
    }

    static DataflowException stopped() {
        return new DataflowException("The run was stopped during an HTTP call.", new InterruptedException());
    }

    static DataflowException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new DataflowException("The run was interrupted during an HTTP call.", cause);
    }

    /** The wait before a retry: the interval, doubled each time, or longer if the server asks for that. */
    static Duration beforeRetry(HttpOptions options, int retried, Duration asked) {
        // Up to a quarter more, so that calls that failed together do not come back together.
        double spread = 1 + ThreadLocalRandom.current().nextDouble() / 4;
        double backoff = options.retryInterval.toMillis() * Math.pow(2, Math.min(retried, 40)) * spread;
        long wait = Math.min(Math.max((long) backoff, asked.toMillis()), options.maxRetryWait.toMillis());
        return Duration.ofMillis(Math.max(wait, options.retryInterval.toMillis()));
    }

    /** What a Retry-After header asks for, in seconds or as a date; zero if there is none. */
    static Duration retryAfter(HttpHeaders headers) {
        String value = headers.firstValue("Retry-After").orElse("").strip();
        if (value.matches("\\d+(\\.\\d+)?")) {
            return Duration.ofMillis((long) (Double.parseDouble(value) * 1000));
        }
        // Against the server's own date, so that it does not matter whose clock is wrong.
        Instant now = headers.firstValue("Date").flatMap(Waits::date).orElseGet(Instant::now);
        return date(value).map(then -> Duration.between(now, then)).orElse(Duration.ZERO);
    }

    private static Optional<Instant> date(String text) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
