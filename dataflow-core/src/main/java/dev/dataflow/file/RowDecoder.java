package dev.dataflow.file;

import dev.dataflow.Header;
import dev.dataflow.Row;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the rows of one open file, for a {@link Format}. One thread at a time calls it. */
public interface RowDecoder extends Closeable {

    /** The columns, if the file has any and they are known at its start. */
    @Nullable
    Header header();

    /**
     * The next row, or null at the end.
     *
     * @throws dev.dataflow.RejectedItemException if this one row is malformed; the next call goes on after it
     */
    @Nullable
    Row next() throws IOException;

    /** What to store for the row that {@link #next} has just rejected, to be corrected and {@link Format#restore replayed}. */
    @Nullable
    Row malformed();

    /** What it has found out about the file, such as its {@code charset} and {@code delimiter}, for {@code file:inspect}. */
    default Map<String, String> details() {
        return Map.of();
    }

    /** The line on which the last row began. */
    long line();

    /** Roughly how many bytes the last row took. */
    int size();

    @Override
    default void close() throws IOException {}
}
