package dev.dataflow.file.internal;

import dev.dataflow.file.FileSource;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.input.ProxyInputStream;

/** Tells how much of a source has been read, by its bytes as they are on disk, packed or not. */
final class ReadProgress {
    private final List<FileSource.Part> parts;
    private final long[] sizes;
    private final long total;
    private final AtomicLong taken = new AtomicLong();
    private long before;
    private int current;
    private boolean swallowed;

    ReadProgress(FileSource source, List<FileSource.Part> parts) {
        this.parts = parts;
        // Only a local file has a size, and its name is its path. That of a pipe is 0.
        this.sizes = parts.stream()
                .mapToLong(part -> source instanceof LocalFiles ? new File(part.name()).length() : 0)
                .toArray();
        this.total = Arrays.stream(sizes).sum();
    }

    /** The part at this index, with its bytes counted as they are taken. Parts are asked for in order. */
    FileSource.Part counted(int index) {
        for (; current < index; current++) {
            before += sizes[current];
        }
        taken.set(0);
        FileSource.Part part = parts.get(index);
        return new FileSource.Part(
                part.name(), () -> new ProxyInputStream(part.opener().open()) {
                    @Override
                    protected void afterRead(int count) {
                        taken.addAndGet(Math.max(0, count));
                    }
                });
    }

    /** A workbook, or a small file, is taken whole before its first row, so its bytes say nothing about its rows. */
    void opened() {
        swallowed = taken.get() >= sizes[current];
    }

    /** From 0 to 1, or NaN. */
    double get() {
        return total == 0 || (swallowed && parts.size() == 1)
                ? Double.NaN
                : (double) (before + (swallowed ? 0 : taken.get())) / total;
    }
}
