package dev.dataflow.dashboard.internal;

import java.io.IOException;
import java.util.List;

/**
 * An endpoint of the dashboard: an HTTP method and a path, the right that it needs, and its handler.
 *
 * @param path from the dashboard's root; {@code {id}} stands for a number
 * @param parameters the query parameters that it takes
 */
public record HttpRoute(String method, String path, AccessRight needs, List<String> parameters, Handler handler) {

    @FunctionalInterface
    interface Handler {
        void handle(HttpExchange call) throws IOException;
    }

    static HttpRoute get(String path, Handler handler, String... parameters) {
        return new HttpRoute("GET", path, AccessRight.READ, List.of(parameters), handler);
    }

    static HttpRoute post(String path, Handler handler, String... parameters) {
        return new HttpRoute("POST", path, AccessRight.ACT, List.of(parameters), handler);
    }

    HttpRoute openTo(AccessRight right) {
        return new HttpRoute(method, path, right, parameters, handler);
    }
}
