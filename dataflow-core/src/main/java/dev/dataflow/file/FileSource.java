package dev.dataflow.file;

import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.file.internal.ChangeCheckingStream;
import dev.dataflow.file.internal.FileSlice;
import dev.dataflow.file.internal.Gzip;
import dev.dataflow.file.internal.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a reader's bytes come from: one file or several. One whose name ends in {@code .gz} is unpacked. */
public interface FileSource {

    /** Opens the bytes from their start. The reader closes the stream. */
    @FunctionalInterface
    interface Opener {
        InputStream open() throws IOException;
    }

    /** One file of a source. */
    record Part(String name, Opener opener) {

        /** Opens its content, unpacked if its name says so. */
        public InputStream open() throws IOException {
            return Gzip.unpacking(name, opener.open());
        }
    }

    /**
     * A source's files at one moment, in the order in which they are read.
     *
     * @param fingerprint gives text that differs once any of them has changed; without it, a run cannot resume. It is
     *     asked at most once, and perhaps on another thread
     */
    record Listing(List<Part> parts, @Nullable Supplier<String> fingerprint) {
        public Listing {
            parts = List.copyOf(parts);
        }
    }

    /** What the source is called in messages. Its ending tells its format. */
    String name();

    /** Called when the reader opens. */
    Listing list() throws IOException;

    /** Shares the files out among at most so many partitions. Each fails if any of the files has changed since. */
    default List<Partition> partitions(int count) throws IOException {
        return FileSlice.byFile(name(), list(), count);
    }

    /** The share of this source that is the job's partition; all of it in a job that is none. */
    default FileSource partitionOf(JobContext job) {
        return job.partition()
                .<FileSource>map(partition -> new FileSlice.Source(this, FileSlice.of(partition)))
                .orElse(this);
    }

    /** A file; or, if there is none of that name and it holds {@code *} or {@code ?}, a {@link #glob}. */
    static FileSource of(Path path) {
        return new LocalFiles(path.toString(), path);
    }

    /** The files that match a pattern such as {@code in/*.csv}, in the order of their names. None is a failure. */
    static FileSource glob(String pattern) {
        return new LocalFiles(pattern, null);
    }

    /** A stream, which can be read once, so that a run cannot resume. */
    static FileSource of(String name, InputStream stream) {
        return of(name, () -> stream, null);
    }

    /** Bytes that are opened when the run starts. A run cannot resume, since nothing shows that they are unchanged. */
    static FileSource of(String name, Opener opener) {
        return of(name, opener, null);
    }

    /**
     * Bytes that can be opened again.
     *
     * @param fingerprint gives text that changes with them, such as an ETag. It is asked just before they are opened,
     *     and again at their end, where a change fails the run
     */
    static FileSource of(String name, Opener opener, @Nullable Supplier<? extends @Nullable String> fingerprint) {
        return new FileSource() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public Listing list() {
                String now = fingerprint == null ? null : fingerprint.get();
                if (fingerprint == null || now == null) {
                    return new Listing(List.of(new Part(name, opener)), null);
                }
                Opener checked =
                        () -> new ChangeCheckingStream(name, opener.open(), () -> now.equals(fingerprint.get()));
                return new Listing(List.of(new Part(name, checked)), () -> now);
            }
        };
    }
}
