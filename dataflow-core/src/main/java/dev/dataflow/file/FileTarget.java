package dev.dataflow.file;

import dev.dataflow.UsageException;
import dev.dataflow.file.internal.PathTemplate;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * Where a writer's bytes go. One whose name ends in {@code .gz} is packed. The name may hold {@code {date}}, {@code
 * {date_time}}, {@code {timestamp}} and {@code {slot:pattern}}, which stand for the job's slot, and {@code {unique_token}}. With {@code {column:NAME}} in it, each value of that column gets a file of its own.
 */
public sealed interface FileTarget {

    /** The name, with its placeholders. Its ending tells the format. */
    String name();

    /** Opens a stream to write to. The writer closes it. */
    @FunctionalInterface
    interface Opener {
        /** Takes the target's name with its placeholders filled in. */
        OutputStream open(String name) throws IOException;
    }

    /** A file, which is written beside its place and renamed when the run succeeds. */
    record Local(String name) implements FileTarget {
        public Local {
            PathTemplate.check(name);
        }
    }

    /** A stream that gets the bytes as they are made. What it got before a failure cannot be taken back. */
    record Streamed(String name, OutputStream stream) implements FileTarget {
        public Streamed {
            if (PathTemplate.hasColumns(name)) {
                throw new UsageException(
                        "%s stands for many files, but a stream takes only one. Give a path or an opener."
                                .formatted(name));
            }
        }
    }

    /** A file elsewhere, which is replaced. It is made on the local disk, and opened only when the run succeeds. */
    record Remote(String name, Opener opener) implements FileTarget {
        public Remote {
            PathTemplate.check(name);
        }
    }

    static FileTarget of(Path path) {
        return new Local(path.toString());
    }

    static FileTarget of(String path) {
        return new Local(path);
    }

    /** The stream is flushed, and left open for its owner to close. */
    static FileTarget of(String name, OutputStream stream) {
        return new Streamed(name, stream);
    }

    static FileTarget of(String name, Opener opener) {
        return new Remote(name, opener);
    }
}
