package dev.dataflow.xlsx;

import dev.dataflow.DataflowException;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.FormatReader;
import dev.dataflow.file.internal.FormatWriter;
import dev.dataflow.value.Values;
import dev.dataflow.xlsx.internal.SheetDateFormats;
import dev.dataflow.xlsx.internal.SheetEncoder;
import dev.dataflow.xlsx.internal.SheetTable;
import java.nio.file.Path;

/** Readers and writers of Excel workbooks, one sheet at a time. Numbers, dates and booleans keep their types. */
public final class Xlsx {
    private Xlsx() {}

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
        require("com.fasterxml.aalto.stax.InputFactoryImpl", "Reading", "com.fasterxml:aalto-xml");
        return new FormatReader<>(
                source,
                type,
                (name, content, expected, context) -> SheetTable.open(name, content, options, expected, context));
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
        require("org.dhatim.fastexcel.Workbook", "Writing", "org.dhatim:fastexcel");
        if (options.append()) {
            throw new UsageException(
                    "Cannot append to the workbook %s. Write a new file, or append to CSV.".formatted(target.name()));
        }
        String sheet = options.sheet();
        if (sheet != null && !sheet.matches("(?!')[^\\\\/?*:\\[\\]\\p{Cntrl}]{1,31}(?<!')")) {
            throw new UsageException(
                    ("The option sheet is %s, but the name of a sheet has 1 to 31 characters, none of \\ / ? * : [ ],"
                                    + " and no apostrophe at either end.")
                            .formatted(Values.quote(sheet)));
        }
        // Refuses a pattern that no sheet can show before anything is read.
        SheetDateFormats.of(options.dateFormat());
        return new FormatWriter(target, options, out -> new SheetEncoder(out, options));
    }

    private static void require(String className, String what, String artifact) {
        try {
            Class.forName(className, false, Xlsx.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new DataflowException("%s XLSX needs a library. Add the dependency %s.".formatted(what, artifact), e);
        }
    }
}
