package dev.dataflow.alert.internal;

import dev.dataflow.Backoff;
import dev.dataflow.DataflowException;
import dev.dataflow.alert.Alert;
import dev.dataflow.runtime.internal.worker.WorkerThreads;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.util.function.SingletonSupplier;

/** Posts alerts to a URL, on a thread of its own. The URL is a secret, so no message repeats it or quotes a failure. */
public final class Webhook implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);
    private static final int MAX_WAITING = 1_000;
    private static final int TRIES = 3;
    private static final Backoff PAUSES = Backoff.doubling(Duration.ofSeconds(1), TRIES);

    private final HttpRequest.Builder request;
    private final AlertJson json;
    private final Duration timeout;
    private final Supplier<HttpClient> client = SingletonSupplier.of(HttpClient::newHttpClient)::obtain;
    private final AtomicLong dropped = new AtomicLong();
    private final ThreadPoolExecutor sender = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            WorkerThreads.named("webhook"),
            (task, pool) -> drop());

    /**
     * @param timeout how long one call may take, and how long closing waits for the alerts that are left
     * @param withErrors whether to send jobs' errors, which may quote rows
     */
    public Webhook(String url, Map<String, String> headers, Duration timeout, boolean withErrors) {
        this.request = request(url, headers);
        this.json = new AlertJson(withErrors);
        this.timeout = timeout;
    }

    private static HttpRequest.Builder request(String url, Map<String, String> headers) {
        try {
            URI uri = URI.create(url.strip());
            if (uri.getRawUserInfo() != null) {
                throw new DataflowException("dataflow.alerts.webhook.url holds a user name, which would not be sent."
                        + " Set dataflow.alerts.webhook.headers.Authorization instead.");
            }
            HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                    .version(HttpClient.Version.HTTP_1_1)
                    .header("Content-Type", "application/json");
            headers.forEach(request::setHeader);
            return request;
        } catch (IllegalArgumentException e) {
            throw new DataflowException("dataflow.alerts.webhook.url is not an http or https URL, or one of"
                    + " dataflow.alerts.webhook.headers cannot be sent. Correct it.");
        }
    }

    /** Returns at once. It comes first, because a listener that throws keeps an event from those after it. */
    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    public void send(Alert alert) {
        sender.execute(() -> deliver(alert));
    }

    private void deliver(Alert alert) {
        HttpRequest call = request.copy()
                .POST(HttpRequest.BodyPublishers.ofString(json.of(alert)))
                .build();
        try {
            Answer answer = post(call);
            for (int tries = 1; tries < TRIES && answer.mayPass(); tries++) {
                Thread.sleep(PAUSES.after(tries - 1).toMillis());
                answer = post(call);
            }
            if (answer.status / 100 != 2) {
                LOG.warn("The webhook {}, so this alert was not sent: {}", answer.words, alert.summary());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** @param status 0 if there was none */
    private record Answer(int status, String words) {
        boolean mayPass() {
            return status == 0 || status == 408 || status == 429 || status >= 500;
        }
    }

    private Answer post(HttpRequest call) throws InterruptedException {
        // A request's own timeout does not cover a body that never ends.
        CompletableFuture<HttpResponse<Void>> response =
                client.get().sendAsync(call, HttpResponse.BodyHandlers.discarding());
        try {
            int status = response.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            return new Answer(status, "answered " + status);
        } catch (TimeoutException e) {
            return new Answer(0, "did not answer in time");
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            return new Answer(0, "could not be reached (" + cause.getClass().getSimpleName() + ")");
        } finally {
            response.cancel(true);
        }
    }

    private void drop() {
        if (dropped.getAndIncrement() % MAX_WAITING == 0) {
            LOG.warn("The webhook is not keeping up. Alerts dropped so far: {}", dropped.get());
        }
    }

    /** Waits for the alerts that are left, so that those of a command are sent before its process exits. */
    @Override
    public void close() {
        sender.shutdown();
        try {
            if (!sender.awaitTermination(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn(
                        "The webhook had not taken all alerts at shutdown. Given up: {}",
                        sender.shutdownNow().size() + 1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
