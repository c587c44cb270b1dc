package dev.dataflow.http.internal;

import dev.dataflow.Backoff;
import dev.dataflow.http.Auth;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Paging;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of {@link HttpOptions}, as the code that makes calls reads them. */
public final class CallSettings implements HttpOptions {
    private static final int DEFAULT_RETRIES = 3;
    private static final Duration LONGEST = Duration.ofDays(365);

    // Set only on a copy that nobody else has seen yet.
    Duration timeout = Duration.ofSeconds(60);
    Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

    @Nullable
    Integer statedRetries;

    Set<Integer> expectedStatus = Set.of();

    public @Nullable String resultsAt;

    public @Nullable PagingRule paging;

    @Nullable
    Credentials auth;

    @Nullable
    HttpClient client;

    boolean withoutEffects;
    public boolean incompleteAllowed;

    @Override
    public CallSettings withTimeout(Duration limit) {
        if (checked(limit, "timeout").isZero()) {
            throw new IllegalArgumentException("No call can end within a timeout of zero. Give a longer one.");
        }
        return with(copy -> copy.timeout = limit);
    }

    @Override
    public CallSettings withRetries(int times) {
        if (times < 0) {
            throw new IllegalArgumentException("Cannot retry %d times. Give 0 or more.".formatted(times));
        }
        return with(copy -> copy.statedRetries = times);
    }

    @Override
    public CallSettings withRetryInterval(Duration firstWait) {
        return with(copy -> copy.backoff = new Backoff(checked(firstWait, "retry interval"), backoff.longest()));
    }

    @Override
    public CallSettings withMaxRetryWait(Duration longest) {
        return with(copy -> copy.backoff = new Backoff(backoff.first(), checked(longest, "longest retry wait")));
    }

    @Override
    public CallSettings withExpectedStatus(int... statuses) {
        if (statuses.length == 0 || Arrays.stream(statuses).anyMatch(status -> status < 200 || status > 599)) {
            throw new IllegalArgumentException(
                    "Cannot expect the statuses %s. Give ones from 200 to 599.".formatted(Arrays.toString(statuses)));
        }
        return with(
                copy -> copy.expectedStatus = Arrays.stream(statuses).boxed().collect(Collectors.toSet()));
    }

    @Override
    public CallSettings withResultsAt(String path) {
        return with(copy -> copy.resultsAt = JsonPaths.checked(path));
    }

    @Override
    public CallSettings withPaging(Paging pages) {
        return with(copy -> copy.paging = (PagingRule) pages);
    }

    @Override
    public CallSettings withAuth(Auth credentials) {
        return with(copy -> copy.auth = (Credentials) credentials);
    }

    @Override
    public CallSettings withoutEffects() {
        return with(copy -> copy.withoutEffects = true);
    }

    @Override
    public CallSettings allowingIncomplete() {
        return with(copy -> copy.incompleteAllowed = true);
    }

    @Override
    public CallSettings withClient(HttpClient own) {
        if (own.followRedirects() != HttpClient.Redirect.NEVER) {
            throw new IllegalArgumentException(
                    "This client would take credentials along a redirect. Build it with Redirect.NEVER.");
        }
        return with(copy -> copy.client = own);
    }

    public Duration waitBefore(int retried, Duration asked) {
        return RetryAfter.before(retried, backoff, asked);
    }

    int retries() {
        return statedRetries == null ? DEFAULT_RETRIES : statedRetries;
    }

    public boolean expects(int status) {
        return expectedStatus.isEmpty() ? status / 100 == 2 : expectedStatus.contains(status);
    }

    public boolean hasEffects(Method method) {
        return !method.onlyReads() && !withoutEffects;
    }

    /** The same patience and client, for fetching an access token. */
    public CallSettings forToken() {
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

    private CallSettings with(Consumer<CallSettings> change) {
        CallSettings copy = new CallSettings();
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
