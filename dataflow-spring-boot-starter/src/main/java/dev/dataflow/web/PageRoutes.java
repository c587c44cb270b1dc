package dev.dataflow.web;

import dev.dataflow.job.internal.JsonShapes.Shape;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.core.io.ClassPathResource;

/** The page, its files, and signing in. Only what the sign-in form needs is open to anyone. */
record PageRoutes(Access access, Tokens tokens) {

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
            "rejections",
            "run");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html;charset=UTF-8",
            "css", "text/css;charset=UTF-8",
            "js", "text/javascript;charset=UTF-8",
            "svg", "image/svg+xml",
            "json", "application/json");

    List<Route> routes() {
        List<Route> routes = new ArrayList<>(List.of(
                Route.get("", PageRoutes::addSlash).openTo(Right.NONE),
                Route.get("/", this::page).openTo(Right.NONE),
                Route.post("/session", this::signIn).openTo(Right.READ),
                new Route("DELETE", "/session", Right.READ, List.of(), PageRoutes::signOut),
                Route.get("/api/caller", PageRoutes::caller),
                Route.get("/api/openapi.json", call -> send(call, 200, "openapi.json"))));
        OPEN_FILES.forEach(name -> routes.add(file(name).openTo(Right.NONE)));
        SCRIPTS.forEach(name -> routes.add(file(name + ".js")));
        return routes;
    }

    private static Route file(String name) {
        return Route.get("/" + name, call -> send(call, 200, name));
    }

    /** Every address in the pages is relative, as this one is, so they work under any context path or proxy. */
    private static void addSlash(Call call) {
        String path = call.request().getServletPath();
        call.response().setStatus(302);
        call.response().setHeader("Location", path.substring(path.lastIndexOf('/') + 1) + "/");
    }

    private void page(Call call) throws IOException {
        if (call.caller().right() != Right.NONE) {
            send(call, 200, "index.html");
        } else if (access.hasTokens()) {
            call.response().setHeader("WWW-Authenticate", "Bearer");
            send(call, 401, "sign-in.html");
        } else {
            send(call, 403, "no-role.html");
        }
    }

    private void signIn(Call call) {
        if (call.caller().proof() != Caller.Proof.TOKEN) {
            throw new Refusal(401, "Signing in takes a token.");
        }
        setCookie(call, tokens.passFor(call.caller().right()), Tokens.COOKIE_LIFE);
    }

    private static void signOut(Call call) {
        call.caller().requireOwnWill(call.request(), true);
        setCookie(call, "", Duration.ZERO);
    }

    private static void setCookie(Call call, String pass, Duration life) {
        // Behind a proxy that ends TLS, only the browser's Origin may show that it is there.
        String origin = Objects.requireNonNullElse(call.request().getHeader("Origin"), "");
        boolean secure = call.request().isSecure() || origin.startsWith("https:");
        call.response().addHeader("Set-Cookie", Tokens.cookie(pass, life, secure));
        call.response().setStatus(204);
    }

    private static void caller(Call call) throws IOException {
        call.json(new Shape()
                .with("mayAct", call.caller().right() == Right.ACT)
                .with("proof", call.caller().proof()));
    }

    private static void send(Call call, int status, String name) throws IOException {
        String type = Objects.requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1)));
        call.send(status, type, new ClassPathResource(name, PageRoutes.class).getContentAsByteArray());
    }
}
