package dev.dataflow.elasticsearch;

import dev.dataflow.DataflowException;
import dev.dataflow.TransientException;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** What the server made of a bulk request. */
record BulkReply(Endpoint endpoint, HttpResponse<String> response) {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int CONFLICT = 409;

    /** The refused items by their place in the request; throws if the request as a whole failed. */
    Map<Integer, Refusal> refusals(int sent) {
        int status = response.statusCode();
        JsonNode body = body();
        Map<Integer, Refusal> refusals = new HashMap<>();
        if (status == TOO_MANY_REQUESTS) {
            String reason = reason(status, body.path("error"));
            IntStream.range(0, sent).forEach(i -> refusals.put(i, new Refusal(i, reason, true)));
            return refusals;
        }
        if (status / 100 != 2) {
            throw failure(status, body);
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
                    boolean passing = code == TOO_MANY_REQUESTS || code == CONFLICT || code == 503;
                    refusals.put(i, new Refusal(i, reason(code, result.path("error")), passing));
                }
            }
        }
        return refusals;
    }

    private RuntimeException failure(int status, JsonNode body) {
        String message = "%s refused the request: %s.".formatted(endpoint, reason(status, body.path("error")));
        if (status >= 500 || status == 408) {
            // A gateway may have passed the request on before it gave up, so this is as good as no answer.
            return new TransientException(message, new IOException("HTTP " + status));
        }
        boolean denied = status == 401 || status == 403;
        return new DataflowException(
                message + (denied ? " Check the user and password, or the API key." : " Check the URL."));
    }

    private JsonNode body() {
        try {
            return BulkLines.JSON.readTree(response.body());
        } catch (JacksonException e) {
            // A proxy's error page: its status says all that can be known.
            return BulkLines.JSON.missingNode();
        }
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
