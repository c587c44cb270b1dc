package dev.dataflow.dashboard.internal;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.core.io.ClassPathResource;

/** Serves the dashboard's page and files, and signs users in. Only what the sign-in form needs is open to anyone. */
record PageRoutes(DashboardAccess access, AccessTokens tokens) {

    private static final List<String> OPEN_FILES = List.of("style.css", "icon.svg", "sign-in.js");
    private static final List<String> SCRIPTS = List.of(
            "app",
            "api",
            "dom",
            "format",
            "parts",
            "charts",
            "overview",
            "schedules",
            "jobs",
            "job",
            "changes",
            "rejections",
            "run");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html;charset=UTF-8",
            "css", "text/css;charset=UTF-8",
            "js", "text/javascript;charset=UTF-8",
            "svg", "image/svg+xml",
            "json", "application/json");

    List<HttpRoute> routes() {
        List<HttpRoute> routes = new ArrayList<>(List.of(
                HttpRoute.get("", PageRoutes::addSlash).openTo(AccessRight.NONE),
                HttpRoute.get("/", this::page).openTo(AccessRight.NONE),
                HttpRoute.post("/session", this::signIn).openTo(AccessRight.READ),
                new HttpRoute("DELETE", "/session", AccessRight.READ, List.of(), PageRoutes::signOut),
                HttpRoute.get("/api/caller", PageRoutes::caller),
                HttpRoute.get("/api/openapi.json", call -> send(call, 200, "openapi.json"))));
        OPEN_FILES.forEach(name -> routes.add(file(name).openTo(AccessRight.NONE)));
        SCRIPTS.forEach(name -> routes.add(file(name + ".js")));
        return routes;
    }

    private static HttpRoute file(String name) {
        return HttpRoute.get("/" + name, call -> send(call, 200, name));
    }

    /** Every address in the pages is relative, as this one is, so they work under any context path or proxy. */
    private static void addSlash(HttpExchange call) {
        String path = call.request().getServletPath();
        call.response().setStatus(302);
        call.response().setHeader("Location", path.substring(path.lastIndexOf('/') + 1) + "/");
    }

    private void page(HttpExchange call) throws IOException {
        if (call.caller().right() != AccessRight.NONE) {
            send(call, 200, "index.html");
        } else if (access.hasTokens()) {
            call.response().setHeader("WWW-Authenticate", "Bearer");
            send(call, 401, "sign-in.html");
        } else {
            send(call, 403, "no-role.html");
        }
    }

    private void signIn(HttpExchange call) {
        if (call.caller().proof() != RequestSender.Proof.TOKEN) {
            throw new HttpStatusException(401, "Signing in takes a token.");
        }
        setCookie(call, tokens.passFor(call.caller().right()), AccessTokens.COOKIE_LIFE);
    }

    private static void signOut(HttpExchange call) {
        call.caller().refuseCrossSite(call.request(), true);
        setCookie(call, "", Duration.ZERO);
    }

    private static void setCookie(HttpExchange call, String pass, Duration life) {
        // Behind a proxy that ends TLS, only the browser's Origin may show that it is there.
        String origin = Objects.requireNonNullElse(call.request().getHeader("Origin"), "");
        boolean secure = call.request().isSecure() || origin.startsWith("https:");
        call.response().addHeader("Set-Cookie", AccessTokens.cookie(pass, life, secure));
        call.response().setStatus(204);
    }

    private static void caller(HttpExchange call) throws IOException {
        record Caller(boolean mayAct, RequestSender.Proof proof) {}
        RequestSender sender = call.caller();
        call.json(new Caller(sender.right() == AccessRight.ACT, sender.proof()));
    }

    private static void send(HttpExchange call, int status, String name) throws IOException {
        String type = Objects.requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1)));
        call.send(status, type, new ClassPathResource(name, PageRoutes.class).getContentAsByteArray());
    }
}
