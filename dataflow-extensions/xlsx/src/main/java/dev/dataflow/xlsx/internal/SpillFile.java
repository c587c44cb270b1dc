package dev.dataflow.xlsx.internal;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;

/** A temporary file that is written once and then read at any place. It never outlives the process. */
final class SpillFile implements Closeable {
    private static final int WINDOW = 2_048;

    private final FileChannel file;
    private final DataOutputStream out;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;
    private long size = -1;

    SpillFile() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("dataflow-", ".strings"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
    }

    DataOutputStream out() {
        return out;
    }

    /** A buffer whose position is at the given place, valid until the next call. */
    ByteBuffer read(long from, int length) throws IOException {
        if (size < 0) {
            out.flush();
            size = file.size();
        }
        if (from < windowStart || from + length > windowStart + window.limit()) {
            int wanted = (int) Math.min(Math.max(length, WINDOW), size - from);
            // A window that has grown for one long text is not kept.
            window = wanted > window.capacity() || window.capacity() > WINDOW
                    ? ByteBuffer.allocate(wanted)
                    : window.clear().limit(wanted);
            IOUtils.readFully(file.position(from), window);
            windowStart = from;
        }
        return window.position((int) (from - windowStart));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
