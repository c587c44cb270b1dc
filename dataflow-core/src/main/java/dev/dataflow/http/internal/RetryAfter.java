package dev.dataflow.http.internal;

import dev.dataflow.Backoff;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Works out how long to wait before a call is tried again, from the back-off and the server's Retry-After header. */
public final class RetryAfter {
    /** The three forms of RFC 9110, section 5.6.7, after the day of the week. */
    private static final List<String> DATES =
            List.of("d MMM uuuu HH:mm:ss ['GMT'][xx]", "dd-MMM-uu HH:mm:ss 'GMT'", "MMM d HH:mm:ss uuuu");

    private RetryAfter() {}

    /** The back-off's wait, or longer if the server has asked for that. */
    public static Duration before(int retried, Backoff backoff, Duration asked) {
        // Up to a quarter more, so that calls that failed together do not come back together.
        double spread = 1 + ThreadLocalRandom.current().nextDouble() / 4;
        long wait = Math.max((long) (backoff.after(retried).toMillis() * spread), asked.toMillis());
        return Duration.ofMillis(Math.max(
                Math.min(wait, backoff.longest().toMillis()), backoff.first().toMillis()));
    }

    /** What a Retry-After header asks for, in seconds or as a date; zero if it cannot be read. */
    public static Optional<Duration> asked(HttpHeaders headers) {
        return headers.firstValue("Retry-After").map(String::strip).map(value -> {
            if (value.matches("\\d+(\\.\\d+)?")) {
                return Duration.ofMillis((long) (Double.parseDouble(value) * 1000));
            }
            // Against the server's own date, so that it does not matter whose clock is wrong.
            Instant now = sentAt(headers).orElseGet(Instant::now);
            return date(value).map(then -> Duration.between(now, then)).orElse(Duration.ZERO);
        });
    }

    /** The server's time in a Date header. */
    public static Optional<Instant> sentAt(HttpHeaders headers) {
        return headers.firstValue("Date").flatMap(RetryAfter::date);
    }

    private static Optional<Instant> date(String text) {
        String date = text.replaceFirst("^\\p{Alpha}+,? +", "").replaceAll(" +", " ");
        for (String pattern : DATES) {
            try {
                DateTimeFormatter form = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
                return Optional.of(form.withZone(ZoneOffset.UTC).parse(date, Instant::from));
            } catch (DateTimeParseException e) {
                // It may have the next form.
            }
        }
        return Optional.empty();
    }
}
