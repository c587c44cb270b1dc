package dev.dataflow.elasticsearch.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.TransientException;
import dev.dataflow.elasticsearch.Refusal;
import dev.dataflow.http.internal.RetryAfter;
import dev.dataflow.value.JsonText;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads a search server's answer to a bulk request: which documents it refused, and whether to try again. */
final class BulkReply {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int CONFLICT = 409;

    private final BulkEndpoint endpoint;
    private final int status;
    private final Optional<Duration> asked;
    private final boolean allApplied;
    private final JsonNode body;

    BulkReply(BulkEndpoint endpoint, HttpResponse<String> response) {
        this.endpoint = endpoint;
        this.status = response.statusCode();
        this.asked = RetryAfter.asked(response.headers());
        this.allApplied = status == 200 && response.body().startsWith("{\"errors\":false,");
        // Of a proxy's error page, the status says all that can be known.
        JsonNode parsed = allApplied ? null : JsonText.tryRead(response.body(), JsonNode.class);
        this.body = Objects.requireNonNullElse(parsed, MissingNode.getInstance());
    }

    /** Throws if a gateway may have passed the request on before it gave up, which is as good as no answer. */
    BulkReply answered() {
        if ((status >= 500 || status == 408) && !isBusy()) {
            throw new TransientException(refused(), new IOException("HTTP " + status));
        }
        return this;
    }

    Duration askedWait() {
        return asked.orElse(Duration.ZERO);
    }

    boolean isTooLarge() {
        return status == 413;
    }

    /** Whether a part of the request may be taken. The server parses all updates first, and one can spoil the rest. */
    boolean blamesContent() {
        return isTooLarge()
                || (status == 400 && body.at("/error/type").asString("").endsWith("parse_exception"));
    }

    private boolean isBusy() {
        return status == TOO_MANY_REQUESTS || (status == 503 && asked.isPresent());
    }

    /** The refused items by their place in the request; throws if the request failed whatever they were. */
    Map<Integer, Refusal> refusals(int sent, int bytes) {
        Map<Integer, Refusal> refusals = new HashMap<>();
        if (allApplied) {
            return refusals;
        }
        if (isBusy() || blamesContent()) {
            String reason = isTooLarge()
                    ? ("At %d bytes, the document is larger than the server accepts (413). Make it smaller, or raise"
                                    + " http.max_content_length.")
                            .formatted(bytes)
                    : reason(status, body.path("error"));
            IntStream.range(0, sent).forEach(i -> refusals.put(i, new Refusal(i, reason, isBusy())));
            return refusals;
        }
        if (status / 100 != 2) {
            boolean denied = status == 401 || status == 403;
            throw new DataflowException(
                    refused() + (denied ? " Check the user and password, or the API key." : " Check the URL."));
        }
        JsonNode items = body.path("items");
        if (items.size() != sent) {
            throw new DataflowException("%s answered for %d of %d documents. Check that the URL is a search server's."
                    .formatted(endpoint, items.size(), sent));
        }
        for (int i = 0; i < sent; i++) {
            for (JsonNode result : items.get(i)) {
                int code = result.path("status").asInt(0);
                boolean nothingToDelete = code == 404 && items.get(i).has("delete");
                if (code / 100 != 2 && !nothingToDelete) {
                    boolean retryable = code == TOO_MANY_REQUESTS || code == CONFLICT || code >= 500;
                    refusals.put(i, new Refusal(i, reason(code, result.path("error")), retryable));
                }
            }
        }
        return refusals;
    }

    private String refused() {
        return "%s refused the request: %s.".formatted(endpoint, reason(status, body.path("error")));
    }

    private static String reason(int status, JsonNode error) {
        StringBuilder reason = new StringBuilder("status " + status);
        if (error.has("type")) {
            reason.append(", ").append(error.path("type").asString(""));
        }
        for (JsonNode cause = error; cause.has("reason"); cause = cause.path("caused_by")) {
            reason.append(": ").append(cause.path("reason").asString(""));
        }
        return reason.toString();
    }
}
