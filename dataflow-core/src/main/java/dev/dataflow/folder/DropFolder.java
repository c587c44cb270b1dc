package dev.dataflow.folder;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.folder.internal.DropFolderReader;
import dev.dataflow.folder.internal.DropSettings;
import dev.dataflow.format.Formats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/**
 * A folder that others put files into. Its reader takes the files that are complete, oldest first, and moves each to the
 * archive once all its rows are committed. A file that cannot be read, or that an earlier job left unfinished, goes to
 * the quarantine with a note. No file is imported twice. Each method returns a changed copy.
 */
public final class DropFolder {
    private static final Duration QUIET = Duration.ofSeconds(30);

    private final DropSettings drop;

    private DropFolder(Path folder, String glob, Duration quiet, Path archive, Path quarantine) {
        this.drop = new DropSettings(folder, glob, quiet, archive, quarantine);
    }

    /** The folder, with {@code archive} and {@code quarantine} inside it. */
    public static DropFolder at(Path folder) {
        Path absolute = folder.toAbsolutePath().normalize();
        return new DropFolder(absolute, "*", QUIET, absolute.resolve("archive"), absolute.resolve("quarantine"));
    }

    /** Takes only the files whose names match, such as {@code orders-*.csv}. */
    public DropFolder matching(String pattern) {
        return new DropFolder(drop.folder(), pattern, drop.quiet(), drop.archive(), drop.quarantine());
    }

    /** How long a file must have been unchanged to count as complete; by default 30 seconds. */
    public DropFolder quietFor(Duration time) {
        return new DropFolder(drop.folder(), drop.glob(), time, drop.archive(), drop.quarantine());
    }

    /** A relative path is taken from the drop folder. */
    public DropFolder archiveIn(Path other) {
        Path archive = drop.folder().resolve(other).normalize();
        return new DropFolder(drop.folder(), drop.glob(), drop.quiet(), archive, drop.quarantine());
    }

    /** A relative path is taken from the drop folder. It must be on the same file system. */
    public DropFolder quarantineIn(Path other) {
        Path quarantine = drop.folder().resolve(other).normalize();
        return new DropFolder(drop.folder(), drop.glob(), drop.quiet(), drop.archive(), quarantine);
    }

    /** Reads each file in the format that its ending names, unless the option {@code format} names another. */
    public Reader<Row> read() {
        return read(Row.class);
    }

    public <T> Reader<T> read(Class<T> type) {
        return read(type, ReadOptions.defaults());
    }

    public <T> Reader<T> read(Class<T> type, ReadOptions options) {
        if (options.format() != null) {
            // Now, or each file would be blamed for it and quarantined.
            Formats.of("", options.format()).read(FileSource.of(drop.folder()), type, options);
        }
        return readWith(file -> Formats.read(FileSource.of(file), type, options));
    }

    /**
     * Reads each file with a reader of its own. A file is read twice, first only to see that it can be read to its end.
     * A {@link dev.dataflow.DataflowException} then says that the file is at fault.
     *
     * @param readers is given the file after it was moved aside; its name ends with the name that it was dropped under
     */
    public <T> Reader<T> readWith(Function<Path, Reader<T>> readers) {
        return new DropFolderReader<>(drop, readers);
    }
}
