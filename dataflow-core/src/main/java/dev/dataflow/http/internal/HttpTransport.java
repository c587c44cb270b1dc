package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.http.Method;
import dev.dataflow.internal.Causes;
import dev.dataflow.value.Values;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Sends a request once, and waits for the whole answer, the timeout or a stop of the run. */
record HttpTransport(CallSettings options, RunContext context) {
    /** A call with effects gets this long to end after a stop, so that its outcome is known. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    /** In place of {@code sendAsync}, which starts a new thread for every call on a machine with one or two cores. */
    private static final ExecutorService SENDERS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "dataflow-http");
        thread.setDaemon(true);
        return thread;
    });

    /** One client for the process, because Java 17 cannot close one. Its threads end when idle or are daemons. */
    private static final class Shared {
        // With HTTP/2 the client sends upgrade headers that some servers choke on, and Java 17 fails calls in flight
        // whenever a server retires a connection.
        static final HttpClient CLIENT =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    /** No whole answer came. The message is free of secrets, which the client's own exception may not be. */
    static final class NoAnswer extends Exception {
        private static final long serialVersionUID = 1L;

        final boolean mayHaveArrived;

        NoAnswer(String what, boolean mayHaveArrived) {
            super(what, null, false, false);
            this.mayHaveArrived = mayHaveArrived;
        }
    }

    ServerResponse send(
            Method method, RequestSpec request, @Nullable String authorization, @Nullable String idempotencyKey)
            throws NoAnswer {
        HttpRequest.Builder builder = builder(method, request);
        if (authorization != null) {
            builder.setHeader("Authorization", authorization);
        }
        if (idempotencyKey != null) {
            builder.setHeader("Idempotency-Key", idempotencyKey);
        }
        HttpClient client = options.client == null ? Shared.CLIENT : options.client;
        BodySpool body = new BodySpool();
        HttpRequest built = builder.build();
        Future<HttpResponse<BodySpool>> pending = SENDERS.submit(() -> client.send(built, head -> body));
        ServerResponse response = null;
        try {
            HttpResponse<BodySpool> answer = await(pending, method, request);
            response = new ServerResponse(request, authorization, answer.statusCode(), answer.headers(), body);
            return response;
        } catch (ExecutionException e) {
            throw noAnswer(Objects.requireNonNullElse(e.getCause(), e), request, authorization);
        } catch (InterruptedException e) {
            noteCutOff(method, request);
            throw Waits.interrupted(e);
        } finally {
            if (response == null) {
                pending.cancel(true);
                body.close();
            }
        }
    }

    private HttpRequest.Builder builder(Method method, RequestSpec request) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(request.uri())
                .timeout(options.timeout)
                .header("Accept", "application/json, */*;q=0.5")
                .header("Accept-Encoding", "gzip");
        RequestSpec.Body body = request.body();
        if (body == null && method == Method.GET) {
            // Only in this form do later JDKs leave out "Content-Length: 0", which some servers refuse on a GET.
            builder.GET();
        } else if (body == null) {
            builder.method(method.name(), HttpRequest.BodyPublishers.noBody());
        } else {
            builder.method(method.name(), HttpRequest.BodyPublishers.ofString(body.text()))
                    .header("Content-Type", body.type());
        }
        boolean home = request.isHome();
        request.headers().forEach((name, field) -> {
            if (home || SecretScrubber.isHarmless(name)) {
                builder.setHeader(field.name(), field.value());
            }
        });
        return builder;
    }

    private HttpResponse<BodySpool> await(Future<HttpResponse<BodySpool>> pending, Method method, RequestSpec request)
            throws ExecutionException, InterruptedException, NoAnswer {
        // The client's own timeout ends with the headers. It gets a tick's lead, since it knows whether it connected.
        long deadline = System.nanoTime()
                + options.timeout.plusMillis(Waits.TICK_MILLIS).toNanos();
        long ticksOfGrace = options.hasEffects(method) ? GRACE.toMillis() / Waits.TICK_MILLIS : 0;
        while (true) {
            try {
                return pending.get(Waits.TICK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                if (context.isStopping() && ticksOfGrace-- <= 0) {
                    noteCutOff(method, request);
                    throw Waits.stopped();
                }
                if (System.nanoTime() - deadline >= 0) {
                    throw timedOut();
                }
            }
        }
    }

    private void noteCutOff(Method method, RequestSpec request) {
        if (options.hasEffects(method)) {
            context.notice(("A call, %s %s, was cut off by the stop, so its outcome is unknown. Check whether it took"
                            + " effect before you run the job again.")
                    .formatted(method, request));
        }
    }

    private NoAnswer timedOut() {
        long millis = options.timeout.toMillis();
        return new NoAnswer(
                "gave no whole answer within the timeout of "
                        + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms"),
                true);
    }

    private NoAnswer noAnswer(Throwable failure, RequestSpec request, @Nullable String authorization) {
        if (failure.getCause() instanceof DataflowException own) {
            throw own;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof ConnectException || failure instanceof HttpConnectTimeoutException) {
            boolean unknown = Causes.of(failure).anyMatch(UnresolvedAddressException.class::isInstance);
            return new NoAnswer(unknown ? "names an unknown host" : "could not connect", false);
        }
        if (failure instanceof HttpTimeoutException) {
            return timedOut();
        }
        String detail = Values.quote(SecretScrubber.hide(
                Objects.requireNonNullElse(
                        failure.getMessage(), failure.getClass().getSimpleName()),
                request,
                authorization));
        return failure instanceof SSLHandshakeException
                ? new NoAnswer("could not set up TLS (" + detail + ")", false)
                : new NoAnswer("lost its connection (" + detail + ")", true);
    }
}
