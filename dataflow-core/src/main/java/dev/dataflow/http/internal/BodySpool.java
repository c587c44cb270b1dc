package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a whole body before any of it is parsed: in memory if it is small, else in a temporary file. So the timeout
 * measures the server and not the dataflow, and a body that breaks off is asked for again with no item repeated.
 */
public final class BodySpool implements HttpResponse.BodySubscriber<BodySpool>, AutoCloseable {
    private static final int IN_MEMORY = 256 << 10;

    private final CompletableFuture<BodySpool> done = new CompletableFuture<>();
    private final ByteArrayOutputStream memory = new ByteArrayOutputStream(256);
    private final CRC32C checksum = new CRC32C();
    private Flow.@Nullable Subscription subscription;
    private @Nullable FileChannel file;
    private OutputStream out = memory;
    private long size;
    private boolean closed;

    @Override
    public CompletionStage<BodySpool> getBody() {
        return done;
    }

    @Override
    public void onSubscribe(Flow.Subscription source) {
        subscription = source;
        source.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        try {
            append(buffers);
        } catch (IOException e) {
            done.completeExceptionally(new DataflowException(
                    "Could not keep a large answer in a temporary file: %s. Make room in java.io.tmpdir."
                            .formatted(e.getMessage())));
            Objects.requireNonNull(subscription).cancel();
        }
    }

    private synchronized void append(List<ByteBuffer> buffers) throws IOException {
        if (closed) {
            return;
        }
        for (ByteBuffer buffer : buffers) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            checksum.update(bytes);
            size += bytes.length;
            if (file == null && size > IN_MEMORY) {
                file = FileChannel.open(
                        Files.createTempFile("dataflow-http-", ".tmp"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                out = Channels.newOutputStream(file);
                memory.writeTo(out);
            }
            out.write(bytes);
        }
    }

    @Override
    public void onError(Throwable failure) {
        done.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        done.complete(this);
    }

    synchronized boolean isEmpty() {
        return size == 0;
    }

    /** Equal for equal bodies. */
    public synchronized long fingerprint() {
        return size << 32 | checksum.getValue();
    }

    /** The body from its start. Only {@link #close} releases it. */
    synchronized InputStream open() throws IOException {
        return file == null
                ? new ByteArrayInputStream(memory.toByteArray())
                : CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0)));
    }

    @Override
    public synchronized void close() {
        closed = true;
        IOUtils.closeQuietly(file);
    }
}
