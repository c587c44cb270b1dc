package dev.dataflow.csv;

import dev.dataflow.Partition;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.csv.internal.CsvFormat;
import dev.dataflow.csv.internal.CsvSplitter;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Readers and writers of CSV. A reader finds the delimiter and the header itself, and gives text until a record
 * component or a target column asks for a type. A writer takes rows, records, beans and maps.
 */
public final class Csv {

    public static final Format FORMAT = new CsvFormat();

    private Csv() {}

    public static Reader<Row> read(Path path, ReadOptions... options) {
        return read(path, Row.class, options);
    }

    public static <T> Reader<T> read(Path path, Class<T> type, ReadOptions... options) {
        return read(FileSource.of(path), type, options);
    }

    public static Reader<Row> read(FileSource source, ReadOptions... options) {
        return read(source, Row.class, options);
    }

    /** See {@link Format#read}. */
    public static <T> Reader<T> read(FileSource source, Class<T> type, ReadOptions... options) {
        return FORMAT.read(source, type, options);
    }

    public static Writer<Object> write(Path path, WriteOptions... options) {
        return write(FileTarget.of(path), options);
    }

    /** See {@link Format#write}. */
    public static Writer<Object> write(FileTarget target, WriteOptions... options) {
        return FORMAT.write(target, options);
    }

    /**
     * Splits a source into at most so many partitions, for {@link FileSource#partitionOf}. One local file is cut into
     * ranges of bytes, unless it is packed or in an encoding such as UTF-16; any other source is shared out by file.
     *
     * @param options those that it will be read with
     */
    public static List<Partition> partitions(FileSource source, ReadOptions options, int count) throws IOException {
        return CsvSplitter.of(source, options, count);
    }
}
