package dev.dataflow.web;

import java.io.IOException;
import java.util.List;

/**
 * One method on one path.
 *
 * @param path from the dashboard's root; {@code {id}} stands for a number
 * @param parameters the query parameters that it takes
 */
record Route(String method, String path, Right needs, List<String> parameters, Handler handler) {

    @FunctionalInterface
    interface Handler {
        void handle(Call call) throws IOException;
    }

    static Route get(String path, Handler handler, String... parameters) {
        return new Route("GET", path, Right.READ, List.of(parameters), handler);
    }

    static Route post(String path, Handler handler, String... parameters) {
        return new Route("POST", path, Right.ACT, List.of(parameters), handler);
    }

    Route openTo(Right right) {
        return new Route(method, path, right, parameters, handler);
    }
}
