package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one open file. A format gives these, and {@link FormatReader} makes a reader of them. */
public interface FileRows extends Closeable {

    /** A file format. */
    @FunctionalInterface
    interface Format {
        /**
         * Starts to read a file.
         *
         * @param content already unpacked; the caller closes it
         * @param expected names that its header probably has, or none
         */
        FileRows open(String name, InputStream content, List<String> expected, RunContext context) throws IOException;
    }

    /** The columns, if the file has any and they are known at its start. */
    @Nullable
    Header header();

    /**
     * The next row, or null at the end.
     *
     * @throws dev.dataflow.RejectedItemException if this one row is malformed
     */
    @Nullable
    Row next() throws IOException;

    /**
     * Gives only the rows on these lines from here on, under the header that the file's start has shown.
     *
     * @param again the file's content once more, from its start; the caller closes it
     */
    default void narrow(FileSlice.Lines lines, InputStream again) throws IOException {
        throw cannotNarrow();
    }

    static DataflowException cannotNarrow() {
        return new DataflowException("Only CSV can be read in ranges of lines. Split with FileSource.partitions.");
    }

    /** What to store for the row that {@link #next} has just rejected. */
    @Nullable
    Row malformed();

    /** The line on which the last row began. */
    long line();

    /** Roughly how many bytes the last row took. */
    int size();

    @Override
    default void close() throws IOException {}
}
