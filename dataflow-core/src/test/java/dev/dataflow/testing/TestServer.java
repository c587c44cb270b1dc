package dev.dataflow.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** An HTTP server on loopback that answers by a script. It uses plain sockets, so that it can drop and hang. */
public final class TestServer implements AutoCloseable {
    private final ServerSocket listener;
    private final Function<Call, Reply> script;
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final AtomicInteger count = new AtomicInteger();
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /**
     * A request as it arrived.
     *
     * @param number the nth call of this server, from 1
     * @param target the path and query, still encoded
     * @param headers by name in any case
     */
    public record Call(int number, String method, String target, Map<String, String> headers, String body) {
        /** The path, still encoded. */
        public String path() {
            return target.split("\\?", 2)[0];
        }

        /** The decoded value of a query parameter, or null. */
        public String query(String name) {
            return Stream.of(target.split("[?&]", -1))
                    .skip(1)
                    .map(pair -> URLDecoder.decode(pair, UTF_8))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> pair.substring(name.length() + 1))
                    .findFirst()
                    .orElse(null);
        }

        public String header(String name) {
            return headers.get(name);
        }
    }

    private TestServer(Function<Call, Reply> script) throws IOException {
        this.script = script;
        this.listener = new ServerSocket(0, 1024, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    /** The script is called on one thread for each connection. */
    public static TestServer start(Function<Call, Reply> script) {
        try {
            TestServer server = new TestServer(script);
            server.threads.execute(server::accept);
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives the replies in turn, and then the last for ever. */
    public static TestServer replying(Reply... replies) {
        return start(call -> replies[Math.min(call.number(), replies.length) - 1]);
    }

    public String url(String path) {
        return "http://127.0.0.1:" + listener.getLocalPort() + path;
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                connections.add(socket);
                threads.execute(() -> serve(socket));
            }
        } catch (IOException e) {
            // The server was closed.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            for (Call call = read(in); call != null; call = read(in)) {
                calls.add(call);
                Reply reply = script.apply(call);
                TimeUnit.NANOSECONDS.sleep(reply.delay.toNanos());
                write(call, reply, socket.getOutputStream());
                if (reply.hangs) {
                    in.transferTo(OutputStream.nullOutputStream());
                }
                if (reply.extent != Reply.Extent.ALL) {
                    return;
                }
            }
        } catch (IOException | InterruptedException e) {
            // The client left, or the server was closed.
        } finally {
            connections.remove(socket);
        }
    }

    private Call read(InputStream in) throws IOException {
        String[] start = line(in).split(" ", -1);
        if (start.length < 3) {
            return null;
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            String[] field = line.split(":", 2);
            headers.merge(field[0], field[1].strip(), (first, second) -> first + ", " + second);
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
        return new Call(count.incrementAndGet(), start[0], start[1], headers, new String(body, UTF_8));
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
            line.append((char) next);
        }
        return line.toString().strip();
    }

    private static void write(Call call, Reply reply, OutputStream out) throws IOException {
        if (reply.extent == Reply.Extent.NOTHING) {
            return;
        }
        StringBuilder head = new StringBuilder("HTTP/1.1 " + reply.status + " Scripted\r\n");
        reply.headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        head.append("Content-Length: " + reply.body.length + "\r\n\r\n");
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        message.write(head.toString().getBytes(ISO_8859_1));
        if (!call.method().equals("HEAD")) {
            message.write(reply.body, 0, reply.body.length / (reply.extent == Reply.Extent.HALF ? 2 : 1));
        }
        message.writeTo(out);
    }

    @Override
    public void close() {
        try {
            listener.close();
            for (Socket socket : connections) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            threads.shutdownNow();
        }
    }
}
