package dev.dataflow.http;

import dev.dataflow.Backoff;
import dev.dataflow.http.internal.JsonPaths;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How calls are made and their answers read. Each {@code with} method returns a changed copy. */
public final class HttpOptions {
    private static final int DEFAULT_RETRIES = 3;
    private static final Duration LONGEST = Duration.ofDays(365);

    // Set only on a copy that nobody else has seen yet.
    public Duration timeout = Duration.ofSeconds(60);
    public Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

    public @Nullable Integer statedRetries;

    Set<Integer> expectedStatus = Set.of();

    public @Nullable String resultsAt;

    public @Nullable Paging paging;

    public @Nullable Auth auth;

    public @Nullable HttpClient client;

    public boolean withoutEffects;
    public boolean incompleteAllowed;

    private HttpOptions() {}

    public static HttpOptions defaults() {
        return new HttpOptions();
    }

    /** The time that one attempt may take, from connecting to the last byte of the body. The default is a minute. */
    public HttpOptions withTimeout(Duration limit) {
        if (checked(limit, "timeout").isZero()) {
            throw new IllegalArgumentException("No call can end within a timeout of zero. Give a longer one.");
        }
        return with(copy -> copy.timeout = limit);
    }

    /**
     * How often a call is tried again; 3 by default. Setting it also declares that a POST or PATCH which may have
     * arrived can be sent again, with the same {@code Idempotency-Key}.
     */
    public HttpOptions withRetries(int times) {
        if (times < 0) {
            throw new IllegalArgumentException("Cannot retry %d times. Give 0 or more.".formatted(times));
        }
        return with(copy -> copy.statedRetries = times);
    }

    /** The wait before the first retry, which doubles for each later one. The default is a second. */
    public HttpOptions withRetryInterval(Duration firstWait) {
        return with(copy -> copy.backoff = new Backoff(checked(firstWait, "retry interval"), backoff.longest()));
    }

    /** The most that doubling or a {@code Retry-After} header makes a retry wait. The default is five minutes. */
    public HttpOptions withMaxRetryWait(Duration longest) {
        return with(copy -> copy.backoff = new Backoff(backoff.first(), checked(longest, "longest retry wait")));
    }

    /** The statuses that mean success, instead of any 2xx. */
    public HttpOptions withExpectedStatus(int... statuses) {
        if (statuses.length == 0 || Arrays.stream(statuses).anyMatch(status -> status < 200 || status > 599)) {
            throw new IllegalArgumentException(
                    "Cannot expect the statuses %s. Give ones from 200 to 599.".formatted(Arrays.toString(statuses)));
        }
        return with(
                copy -> copy.expectedStatus = Arrays.stream(statuses).boxed().collect(Collectors.toSet()));
    }

    /** Where in the body the results are, as keys joined by dots: {@code data.items}. */
    public HttpOptions withResultsAt(String path) {
        return with(copy -> copy.resultsAt = JsonPaths.checked(path));
    }

    public HttpOptions withPaging(Paging pages) {
        return with(copy -> copy.paging = pages);
    }

    public HttpOptions withAuth(Auth credentials) {
        return with(copy -> copy.auth = credentials);
    }

    /** Declares that the call only reads although it is no GET, as a search by POST does. */
    public HttpOptions withoutEffects() {
        return with(copy -> copy.withoutEffects = true);
    }

    /** Goes on, with a notice, where an answer reports errors, or the pages end short of their total or on no clear sign. */
    public HttpOptions allowingIncomplete() {
        return with(copy -> copy.incompleteAllowed = true);
    }

    /** Calls through this client, for its certificates or its proxy. */
    public HttpOptions withClient(HttpClient own) {
        if (own.followRedirects() != HttpClient.Redirect.NEVER) {
            throw new IllegalArgumentException(
                    "This client would take credentials along a redirect. Build it with Redirect.NEVER.");
        }
        return with(copy -> copy.client = own);
    }

    public int retries() {
        return statedRetries == null ? DEFAULT_RETRIES : statedRetries;
    }

    public boolean expects(int status) {
        return expectedStatus.isEmpty() ? status / 100 == 2 : expectedStatus.contains(status);
    }

    public boolean hasEffects(Method method) {
        return !method.onlyReads() && !withoutEffects;
    }

    /** The same patience and client, for fetching an access token. */
    public HttpOptions forToken() {
        return with(copy -> {
            copy.expectedStatus = Set.of();
            copy.auth = null;
            copy.withoutEffects = true;
        });
    }

    private static Duration checked(Duration duration, String name) {
        if (duration.isNegative() || duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    "The %s cannot be %s. Give a time between zero and a year.".formatted(name, duration));
        }
        return duration;
    }

    private HttpOptions with(Consumer<HttpOptions> change) {
        HttpOptions copy = new HttpOptions();
        copy.timeout = timeout;
        copy.backoff = backoff;
        copy.statedRetries = statedRetries;
        copy.expectedStatus = expectedStatus;
        copy.resultsAt = resultsAt;
        copy.paging = paging;
        copy.auth = auth;
        copy.client = client;
        copy.withoutEffects = withoutEffects;
        copy.incompleteAllowed = incompleteAllowed;
        change.accept(copy);
        return copy;
    }
}
