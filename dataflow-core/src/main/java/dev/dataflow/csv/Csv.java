package dev.dataflow.csv;

import dev.dataflow.Partition;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.csv.internal.CsvCells;
import dev.dataflow.csv.internal.CsvEncoder;
import dev.dataflow.csv.internal.CsvSplitter;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.FormatReader;
import dev.dataflow.file.internal.FormatWriter;
import dev.dataflow.file.internal.table.TableRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Readers and writers of CSV. A reader finds the delimiter and the header itself, and gives text until a record
 * component or a target column asks for a type. A writer takes rows, records, beans and maps.
 */
public final class Csv {
    private Csv() {}

    public static Reader<Row> read(Path path) {
        return read(path, Row.class);
    }

    public static Reader<Row> read(Path path, ReadOptions options) {
        return read(path, Row.class, options);
    }

    /** Reads each row as a record or a bean. */
    public static <T> Reader<T> read(Path path, Class<T> type) {
        return read(path, type, ReadOptions.defaults());
    }

    public static <T> Reader<T> read(Path path, Class<T> type, ReadOptions options) {
        return read(FileSource.of(path), type, options);
    }

    public static Reader<Row> read(FileSource source) {
        return read(source, ReadOptions.defaults());
    }

    public static Reader<Row> read(FileSource source, ReadOptions options) {
        return read(source, Row.class, options);
    }

    public static <T> Reader<T> read(FileSource source, Class<T> type) {
        return read(source, type, ReadOptions.defaults());
    }

    public static <T> Reader<T> read(FileSource source, Class<T> type, ReadOptions options) {
        return new FormatReader<>(source, type, (name, content, expected, context) -> {
            CsvCells cells = CsvCells.open(name, content, options, expected, context::notice);
            return new TableRows(name, cells, options, expected, /* ragged= */ false, context);
        });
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

    public static Writer<Object> write(Path path) {
        return write(path, WriteOptions.defaults());
    }

    public static Writer<Object> write(Path path, WriteOptions options) {
        return write(FileTarget.of(path), options);
    }

    public static Writer<Object> write(FileTarget target) {
        return write(target, WriteOptions.defaults());
    }

    public static Writer<Object> write(FileTarget target, WriteOptions options) {
        return new FormatWriter(output -> new CsvEncoder(output, options), target, options);
    }
}
