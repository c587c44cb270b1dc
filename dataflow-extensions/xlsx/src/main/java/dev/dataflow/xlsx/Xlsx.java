package dev.dataflow.xlsx;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.xlsx.internal.XlsxFormat;
import java.nio.file.Path;

/** Readers and writers of Excel workbooks, one sheet at a time. Numbers, dates and booleans keep their types. */
public final class Xlsx {

    public static final Format FORMAT = new XlsxFormat();

    private Xlsx() {}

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
}
