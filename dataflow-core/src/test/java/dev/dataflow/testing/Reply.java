package dev.dataflow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** What a {@link TestServer} does with a call. Each method returns a changed copy. */
public final class Reply {
    /** How much is sent before the connection is dropped or left hanging. */
    enum Extent {
        NOTHING,
        HALF,
        ALL
    }

    final int status;
    final Map<String, String> headers;
    final byte[] body;
    final Duration delay;
    final Extent extent;
    final boolean hangs;

    private Reply(int status, Map<String, String> headers, byte[] body, Duration delay, Extent extent, boolean hangs) {
        this.status = status;
        this.headers = headers;
        this.body = body;
        this.delay = delay;
        this.extent = extent;
        this.hangs = hangs;
    }

    public static Reply status(int status) {
        return new Reply(status, Map.of(), new byte[0], Duration.ZERO, Extent.ALL, false);
    }

    public static Reply json(String body) {
        return status(200).header("Content-Type", "application/json").body(body);
    }

    /** Takes the request and closes the connection. */
    public static Reply drop() {
        return new Reply(0, Map.of(), new byte[0], Duration.ZERO, Extent.NOTHING, false);
    }

    /** Takes the request and says nothing until the client gives up. */
    public static Reply hang() {
        return new Reply(0, Map.of(), new byte[0], Duration.ZERO, Extent.NOTHING, true);
    }

    public Reply header(String name, String value) {
        Map<String, String> changed = new LinkedHashMap<>(headers);
        changed.put(name, value);
        return new Reply(status, changed, body, delay, extent, hangs);
    }

    public Reply body(String text) {
        return body(text.getBytes(UTF_8));
    }

    public Reply body(byte[] bytes) {
        return new Reply(status, headers, bytes, delay, extent, hangs);
    }

    public Reply gzipped() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return header("Content-Encoding", "gzip").body(packed.toByteArray());
    }

    public Reply after(Duration latency) {
        return new Reply(status, headers, body, latency, extent, hangs);
    }

    public Reply droppedHalfway() {
        return new Reply(status, headers, body, delay, Extent.HALF, false);
    }

    public Reply hangingHalfway() {
        return new Reply(status, headers, body, delay, Extent.HALF, true);
    }
}
