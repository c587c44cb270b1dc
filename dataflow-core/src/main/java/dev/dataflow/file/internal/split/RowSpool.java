package dev.dataflow.file.internal.split;

import dev.dataflow.Row;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;

/**
 * Sets rows aside in one file, and gives those of each key back in their order. Rows gather in memory, and go to the file in a chunk for each
 * key. A chunk points to its key's previous one, so memory holds one number for a key however many rows there are.
 */
public final class RowSpool {
    private static final int IN_MEMORY = 4 << 20;
    private static final int CHUNK_HEAD = Long.BYTES + Integer.BYTES;
    private static final long NONE = -1;

    private final FileChannel file;
    private final RowCodec codec = new RowCodec();
    private final Map<String, ByteArrayOutputStream> gathered = new HashMap<>();
    private final Map<String, Long> lastChunks = new HashMap<>();
    private long gatheredBytes;

    private record Chunk(long start, int size) {}

    /** @param file is empty, and is closed by the caller */
    public RowSpool(FileChannel file) {
        this.file = file;
    }

    public void add(String key, Row row) throws IOException {
        ByteBuffer bytes = codec.encode(row);
        gathered.computeIfAbsent(key, any -> new ByteArrayOutputStream())
                .write(bytes.array(), bytes.arrayOffset(), bytes.position());
        gatheredBytes += bytes.position();
        if (gatheredBytes >= IN_MEMORY) {
            spill();
        }
    }

    private void spill() throws IOException {
        long position = file.position();
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
        for (Map.Entry<String, ByteArrayOutputStream> rows : gathered.entrySet()) {
            out.writeLong(Objects.requireNonNullElse(lastChunks.put(rows.getKey(), position), NONE));
            out.writeInt(rows.getValue().size());
            rows.getValue().writeTo(out);
            position += CHUNK_HEAD + rows.getValue().size();
        }
        out.flush();
        gathered.clear();
        gatheredBytes = 0;
    }

    public void forEach(String key, IOConsumer<Row> action) throws IOException {
        Deque<Chunk> chunks = new ArrayDeque<>();
        for (long at = lastChunks.getOrDefault(key, NONE); at != NONE; ) {
            ByteBuffer head = read(new Chunk(at, CHUNK_HEAD));
            chunks.push(new Chunk(at + CHUNK_HEAD, head.getInt(Long.BYTES)));
            at = head.getLong(0);
        }
        for (Chunk chunk : chunks) {
            decode(read(chunk), action);
        }
        ByteArrayOutputStream latest = gathered.get(key);
        if (latest != null) {
            decode(ByteBuffer.wrap(latest.toByteArray()), action);
        }
    }

    private void decode(ByteBuffer rows, IOConsumer<Row> action) throws IOException {
        while (rows.hasRemaining()) {
            action.accept(codec.decode(rows));
        }
    }

    private ByteBuffer read(Chunk chunk) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(chunk.size);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, chunk.start + bytes.position()) < 0) {
                throw new EOFException("its temporary file was cut short");
            }
        }
        return bytes.flip();
    }
}
