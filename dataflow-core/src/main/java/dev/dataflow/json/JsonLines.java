package dev.dataflow.json;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.FormatWriter;
import dev.dataflow.json.internal.JsonEncoder;
import dev.dataflow.json.internal.JsonFileReader;
import dev.dataflow.json.internal.JsonLineRecords;
import java.nio.file.Path;

/** Readers and writers of JSON Lines: one object on each line. A line that is no JSON object is a rejection. */
public final class JsonLines {
    private JsonLines() {}

    public static Reader<Row> read(Path path) {
        return read(path, Row.class);
    }

    /** Reads each row as a record or a bean. */
    public static <T> Reader<T> read(Path path, Class<T> type) {
        return read(path, type, ReadOptions.defaults());
    }

    public static Reader<Row> read(Path path, ReadOptions options) {
        return read(path, Row.class, options);
    }

    public static <T> Reader<T> read(Path path, Class<T> type, ReadOptions options) {
        return read(FileSource.of(path), type, options);
    }

    public static Reader<Row> read(FileSource source) {
        return read(source, Row.class);
    }

    public static <T> Reader<T> read(FileSource source, Class<T> type) {
        return read(source, type, ReadOptions.defaults());
    }

    public static Reader<Row> read(FileSource source, ReadOptions options) {
        return read(source, Row.class, options);
    }

    public static <T> Reader<T> read(FileSource source, Class<T> type, ReadOptions options) {
        return new JsonFileReader<>(source, type, options, JsonLineRecords::new);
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
        return new FormatWriter(target, options, out -> new JsonEncoder(out, options, /* array= */ false));
    }
}
