package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.internal.Faults;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** Bytes that are written once and read back, in a temporary file if they are many. The file has no name, so a kill leaves nothing. */
final class ScratchFile extends OutputStream {
    private static final int BUFFER = 1 << 16;

    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER);
    private @Nullable FileChannel file;
    private long spilled;

    long size() {
        return spilled + buffer.position();
    }

    @Override
    public void write(int value) throws IOException {
        makeRoom();
        buffer.put((byte) value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            makeRoom();
            int count = Math.min(length - done, buffer.remaining());
            buffer.put(bytes, offset + done, count);
            done += count;
        }
    }

    private void makeRoom() throws IOException {
        if (buffer.hasRemaining()) {
            return;
        }
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("dataflow-groups", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        buffer.flip();
        while (buffer.hasRemaining()) {
            spilled += file.write(buffer, spilled);
        }
        buffer.clear();
    }

    /** Reads from an offset to the end, without buffering. */
    InputStream from(long offset) throws IOException {
        int skipped = (int) Math.max(0, offset - spilled);
        InputStream rest = new ByteArrayInputStream(buffer.array(), skipped, buffer.position() - skipped);
        return file == null
                ? rest
                : new SequenceInputStream(
                        CloseShieldInputStream.wrap(Channels.newInputStream(file.position(offset))), rest);
    }

    static DataflowException failure(Exception cause) {
        return new DataflowException(
                "The items could not be kept in a temporary file in %s (%s). Make room there, or set java.io.tmpdir."
                        .formatted(System.getProperty("java.io.tmpdir"), Faults.describe(cause)),
                cause);
    }

    /** Forgets the bytes. More can be written afterwards. */
    @Override
    public void close() throws IOException {
        FileChannel open = file;
        file = null;
        spilled = 0;
        buffer.clear();
        if (open != null) {
            open.close();
        }
    }
}
