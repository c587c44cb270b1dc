package dev.dataflow.dashboard.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.StoreException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a request's caller, passes it to its route, and turns whatever goes wrong into a JSON error. */
final class Router {

    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private final Map<String, List<HttpRoute>> byPath;

    Router(List<HttpRoute> routes) {
        this.byPath = routes.stream().collect(Collectors.groupingBy(HttpRoute::path));
    }

    List<HttpRoute> routes() {
        return byPath.values().stream().flatMap(List::stream).toList();
    }

    void serve(HttpExchange call) throws IOException {
        HEADERS.forEach(call.response()::setHeader);
        try {
            HttpRoute route = routeOf(call);
            call.caller().require(route.needs());
            if (route.path().startsWith("/api/")) {
                call.caller().refuseCrossSite(call.request(), !route.method().equals("GET"));
                call.query().only(route.parameters());
            }
            route.handler().handle(call);
        } catch (HttpStatusException e) {
            fail(call, e.status(), e.getMessage());
        } catch (UsageException e) {
            fail(call, 400, e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("The dashboard could not answer a request", e);
            // A driver's message may hold an address or a password.
            if (e instanceof StoreException) {
                fail(call, 503, "The job store did not answer. The application's log says why.");
            } else if (e instanceof DataflowException) {
                fail(call, 503, e.getMessage());
            } else {
                fail(call, 500, "The request failed. The application's log says why.");
            }
        }
    }

    private HttpRoute routeOf(HttpExchange call) {
        String path = Objects.requireNonNullElse(call.request().getPathInfo(), "");
        String method = call.request().getMethod().equals("HEAD")
                ? "GET"
                : call.request().getMethod();
        List<HttpRoute> routes = path.contains("{")
                ? List.of()
                : byPath.getOrDefault(HttpExchange.ID.matcher(path).replaceAll("{id}"), List.of());
        for (HttpRoute route : routes) {
            if (route.method().equals(method)) {
                return route;
            }
        }
        call.caller().require(AccessRight.READ);
        if (routes.isEmpty()) {
            throw new HttpStatusException(404, "There is nothing at this path. api/openapi.json lists what there is.");
        }
        String allowed = routes.stream().map(HttpRoute::method).collect(Collectors.joining(", "));
        call.response().setHeader("Allow", allowed);
        throw new HttpStatusException(405, "This path takes %s.".formatted(allowed));
    }

    private static void fail(HttpExchange call, int status, @Nullable String message) throws IOException {
        if (call.response().isCommitted()) {
            throw new IOException("The answer broke off: " + message);
        }
        call.response().resetBuffer();
        if (status == 401) {
            call.response().setHeader("WWW-Authenticate", "Bearer");
        }
        call.json(status, Collections.singletonMap("error", message));
    }
}
