package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.TransientException;
import dev.dataflow.http.Method;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes a call until it succeeds, through redirects, renewed tokens and retries. It throws only {@link
 * RejectedItemException} and {@link DataflowException}, neither of which the engine retries on top of this.
 */
public record RetryingCaller(Method method, CallSettings options, RunContext context) {
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Set<Integer> UNAUTHORISED = Set.of(401, 403, 407);
    /** Only with a time to come back: a gateway also answers 503 when it has lost the server half-way. */
    private static final Set<Integer> NOT_YET = Set.of(403, 413, 503);

    /** An answer with an expected status, which the caller closes. */
    public ServerResponse call(RequestSpec request) {
        return new Call(request).run();
    }

    /** Refuses to go on to a URL that a server named, where that would give something away. */
    public static RequestSpec follow(RequestSpec from, URI target) {
        RequestSpec next = from.at(target);
        if (from.uri().getScheme().equalsIgnoreCase("https")
                && !target.getScheme().equalsIgnoreCase("https")) {
            throw new DataflowException("%s points on to %s, which is not encrypted. Have the server name an https URL."
                    .formatted(from, next));
        }
        if (next.body() != null && !next.isHome()) {
            throw new DataflowException(("%s points on to %s, and a body is not sent to another origin. If you trust"
                            + " that one, put it in the URL.")
                    .formatted(from, next));
        }
        return next;
    }

    private final class Call {
        private final HttpTransport transport = new HttpTransport(options, context);
        private final @Nullable String idempotencyKey;
        private Method verb = method;
        private RequestSpec request;
        private int retried;
        private int redirects;
        private boolean renewed;
        /** Whether an earlier attempt may have had its effect. */
        private boolean inDoubt;

        Call(RequestSpec request) {
            this.request = request;
            boolean needsKey = !isRepeatable() && !request.headers().containsKey("idempotency-key");
            this.idempotencyKey = needsKey ? UUID.randomUUID().toString() : null;
        }

        ServerResponse run() {
            while (true) {
                Credentials auth = request.isHome() ? options.auth : null;
                String authorization = auth == null ? null : auth.header(options, context);
                ServerResponse response;
                try {
                    response = transport.send(verb, request, authorization, idempotencyKey);
                } catch (HttpTransport.NoAnswer e) {
                    retry(String.valueOf(e.getMessage()), "", e.mayHaveArrived, Duration.ZERO);
                    continue;
                }
                if (options.expects(response.status())) {
                    return response;
                }
                try (response) {
                    if (response.status() == 401 && !renewed && auth != null && authorization != null) {
                        renewed = auth.renew(authorization);
                        if (renewed) {
                            continue;
                        }
                    }
                    handle(response);
                }
            }
        }

        private void handle(ServerResponse response) {
            int status = response.status();
            String answered = "answered " + status;
            Optional<Duration> asked = RetryAfter.asked(response.headers());
            if (REDIRECTS.contains(status)) {
                redirect(response);
                asked.ifPresent(wait -> Waits.pause(options.waitBefore(0, wait), context));
            } else if (status == 408 || status == 429 || (NOT_YET.contains(status) && asked.isPresent())) {
                retry(answered, response.quote(), false, asked.orElse(Duration.ZERO));
            } else if (UNAUTHORISED.contains(status)) {
                String mend = request.isHome()
                        ? "Check the credentials and what they allow."
                        : "The credentials for %s are not sent there. If you trust it, put it in the URL."
                                .formatted(request.home());
                // A 401 often quotes a part of the key, which could not be told from its other words.
                throw new DataflowException(describe(answered) + ". " + mend + (status == 401 ? "" : response.quote()));
            } else if (status >= 500) {
                retry(answered, response.quote(), true, asked.orElse(Duration.ZERO));
            } else {
                String expected = status < 300 ? ", which is not the expected status." : ".";
                throw new RejectedItemException(describe(answered) + expected + doubt() + response.quote());
            }
        }

        private void redirect(ServerResponse response) {
            URI target = response.headers()
                    .firstValue("Location")
                    .map(location -> Urls.resolve(request.uri(), location))
                    .orElse(null);
            String answered = describe("answered " + response.status());
            if (target == null || ++redirects > MAX_REDIRECTS) {
                throw new RejectedItemException(answered
                        + (target == null ? " with no URL to go on to." : " and has redirected too often.")
                        + " Check the URL.");
            }
            if (response.status() == 303 && verb != Method.HEAD) {
                inDoubt |= options.hasEffects(verb);
                verb = Method.GET;
                request = request.withoutBody();
            } else if (response.status() < 303 && !verb.onlyReads()) {
                // Browsers go on with a GET, which would look like success although nothing was written.
                throw new DataflowException(("%s, pointing to %s. Use the URL that it points to or, if this is how it"
                                + " reports success, expect that status.")
                        .formatted(answered, Urls.origin(target)));
            }
            request = follow(request, target);
        }

        private void retry(String what, String quote, boolean mayHaveArrived, Duration asked) {
            boolean resendsAllowed = options.statedRetries != null && options.statedRetries > 0;
            if (mayHaveArrived && !isRepeatable() && !resendsAllowed) {
                throw new RejectedItemException(describe(what)
                        + ", so its outcome is unknown. Check whether it took effect before you replay it; set"
                        + " retries if the server can take it twice." + quote);
            }
            inDoubt |= mayHaveArrived && options.hasEffects(verb);
            if (retried >= options.retries()) {
                String message = describe(what) + (retried == 0 ? "." : " on the last of " + (retried + 1) + " tries.")
                        + doubt() + " Check the server, or raise retries or the timeout." + quote;
                // The cause tells the job store that a later attempt of the job may succeed.
                throw new DataflowException(message, options.hasEffects(method) ? null : new TransientException(what));
            }
            Duration wait = options.waitBefore(retried++, asked);
            context.job().log().info("{}. Trying again in {} ms.", describe(what), wait.toMillis());
            Waits.pause(wait, context);
            renewed = false;
        }

        private boolean isRepeatable() {
            return verb.isIdempotent() || options.withoutEffects;
        }

        private String doubt() {
            return inDoubt ? " One of the tries may have taken effect." : "";
        }

        private String describe(String what) {
            return verb + " " + request + " " + what;
        }
    }
}
