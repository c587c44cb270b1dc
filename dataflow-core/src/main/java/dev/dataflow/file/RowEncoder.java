package dev.dataflow.file;

import dev.dataflow.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns rows into the bytes of one file, for a {@link Format}. One thread at a time calls it. */
public interface RowEncoder {

    /** @throws dev.dataflow.RejectedItemException if the format cannot hold this row, of which nothing is then written */
    void add(Row row) throws IOException;

    /** Writes what is left. It takes the reader's columns, or none, for a file that has got no row. */
    default void end(List<String> knownColumns) throws IOException {}

    /** Where the options could not be followed, by topic. */
    default Map<String, String> notices() {
        return Map.of();
    }

    /**
     * What must stand between a file's content and the appended rows, such as a header or a line end.
     *
     * @param existing the file as it is now, with other appenders locked out; null if it is missing or empty
     */
    default byte[] beforeAppended(FileSource.@Nullable Part existing) throws IOException {
        return new byte[0];
    }
}
