package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.http.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Fetches OAuth 2 access tokens (RFC 6749, section 4.4), one at a time however many calls are in flight. */
public final class ClientCredentials implements Credentials {
    private static final long MAX_LIFE_SECONDS = 86_400;

    private final RequestSpec request;
    private final ReentrantLock fetching = new ReentrantLock();
    private final AtomicReference<@Nullable Token> token = new AtomicReference<>();

    private record Token(String header, long renewAt) {}

    public ClientCredentials(String tokenUrl, String clientId, String clientSecret, Map<String, String> fields) {
        Map<String, String> form = new LinkedHashMap<>(fields);
        form.putIfAbsent("grant_type", "client_credentials");
        // Section 2.3.1 has both parts form-encoded before they are joined.
        this.request = RequestSpec.to(tokenUrl)
                .header("Authorization", BasicAuth.header(Urls.encode(clientId), Urls.encode(clientSecret)))
                .form(form);
    }

    @Override
    public String header(CallSettings options, RunContext context) {
        try {
            fetching.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        }
        try {
            Token current = token.get();
            if (current == null || System.nanoTime() - current.renewAt >= 0) {
                current = fetch(options, context);
                token.set(current);
            }
            return current.header;
        } finally {
            fetching.unlock();
        }
    }

    @Override
    public boolean renew(String refused) {
        token.updateAndGet(current -> current != null && current.header.equals(refused) ? null : current);
        return true;
    }

    private Token fetch(CallSettings options, RunContext context) {
        long asked = System.nanoTime();
        Object answer;
        try (ServerResponse response = new RetryingCaller(Method.POST, options.forToken(), context).call(request)) {
            answer = response.smallJson();
        } catch (RejectedItemException | DataflowException e) {
            throw new DataflowException("Could not get an access token. " + e.getMessage(), e.getCause());
        }
        if (!(JsonPaths.find(answer, "access_token") instanceof String value)) {
            throw new DataflowException("%s answered with no access_token. Check the token URL.".formatted(request));
        }
        String life = String.valueOf(JsonPaths.find(answer, "expires_in"));
        long seconds = life.matches("\\d{1,9}") ? Math.min(Long.parseLong(life), MAX_LIFE_SECONDS) : MAX_LIFE_SECONDS;
        return new Token(Credentials.bearerHeader(value), asked + TimeUnit.SECONDS.toNanos(seconds) / 10 * 9);
    }
}
