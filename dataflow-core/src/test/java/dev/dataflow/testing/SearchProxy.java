package dev.dataflow.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands before the search server, so that a test can refuse, hold back or drop requests. */
public final class SearchProxy implements AutoCloseable {
    private final String target;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Handler handler = this::forward;

    public record Request(String path, String authorization, String body) {}

    public record Reply(int status, String body) {}

    /** Answers a request; null drops the connection. */
    public interface Handler {
        Reply handle(Request request) throws Exception;
    }

    public SearchProxy(String target) throws IOException {
        this(target, HttpServer.create());
    }

    public SearchProxy(String target, HttpServer server) throws IOException {
        this.target = target;
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://localhost:"
                + server.getAddress().getPort();
    }

    public void answer(Handler next) {
        handler = next;
    }

    public Reply forward(Request request) throws IOException, InterruptedException {
        HttpResponse<String> response = SearchServer.CLIENT.send(
                HttpRequest.newBuilder(URI.create(target + request.path()))
                        .header("Content-Type", "application/x-ndjson")
                        .POST(HttpRequest.BodyPublishers.ofString(request.body()))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.body());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = handler.handle(new Request(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            if (reply != null) {
                exchange.sendResponseHeaders(reply.status(), 0);
                exchange.getResponseBody().write(reply.body().getBytes(StandardCharsets.UTF_8));
            }
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
