package dev.dataflow.file;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.file.internal.FormatReader;
import dev.dataflow.file.internal.FormatWriter;
import dev.dataflow.file.internal.OptionChecks;
import dev.dataflow.file.internal.PathTemplate;
import dev.dataflow.file.internal.SplitWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file format, such as CSV: it turns the bytes of one file into rows, and rows into bytes. Its readers and writers get
 * globs, gzip, records and beans, resuming, replay and atomic targets without any code of its own.
 *
 * <p>A format is immutable, and holds its own options. To have it found by a file's ending and by the option {@code
 * format}, in YAML too, give it a public constructor without parameters and name its class in {@code
 * META-INF/services/dev.dataflow.file.Format}.
 */
public interface Format {

    /** The words that name it, in lower case, such as {@code jsonl}: each is a file ending and a value of {@code format}. */
    List<String> names();

    /** Starts to read one file. The same bytes must give the same rows each time, since a resumed run skips by count. */
    RowDecoder decoder(Input input) throws IOException;

    /** Starts to write one file. */
    RowEncoder encoder(Output output) throws IOException;

    /**
     * A copy with one of its own options set from text, as {@code formatOptions} gives them.
     *
     * @throws UsageException if the name is unknown or the value is wrong
     */
    default Format withOption(String name, String value) {
        throw new UsageException(
                "The format %s has no option '%s'. Remove it from formatOptions.".formatted(names().get(0), name));
    }

    /** A copy with each of these {@link #withOption options} set; the format itself for null. */
    default Format withOptions(@Nullable Map<String, String> options) {
        Format format = this;
        if (options != null) {
            for (Map.Entry<String, String> option : options.entrySet()) {
                format = format.withOption(option.getKey(), option.getValue());
            }
        }
        return format;
    }

    /**
     * Refuses options that it cannot follow, before anything runs. By default that is {@code append}: a format that
     * can append overrides this, and perhaps {@link RowEncoder#beforeAppended}.
     */
    default void checkWrite(FileTarget target, WriteOptions options) {
        if (options.append()) {
            throw new UsageException(
                    "Cannot append to %s in the format %s. Write a new file, or append to CSV or JSON Lines (.jsonl)."
                            .formatted(target.name(), names().get(0)));
        }
    }

    /**
     * The row to replay for a stored rejection, which may be a corrected {@link RowDecoder#malformed} row.
     *
     * @throws RejectedItemException if it is still malformed
     */
    default Row restore(Row stored, RunContext context) {
        return stored;
    }

    /** Whether its files are compressed already, so that its ending before {@code .gz} names no format. */
    default boolean isCompressed() {
        return false;
    }

    /**
     * A reader of this format, whatever the source's ending.
     *
     * @param type {@link Row}, a record or a bean
     * @param options one, or none for the defaults
     */
    default <T> Reader<T> read(FileSource source, Class<T> type, ReadOptions... options) {
        return new FormatReader<>(this, source, type, OptionChecks.single(options, ReadOptions::defaults));
    }

    /**
     * A writer of this format, whatever the target's ending. It takes rows, records, beans and maps.
     *
     * @param options one, or none for the defaults
     */
    default Writer<Object> write(FileTarget target, WriteOptions... options) {
        WriteOptions chosen = OptionChecks.single(options, WriteOptions::defaults);
        Format format = withOptions(chosen.formatOptions());
        format.checkWrite(target, chosen);
        return PathTemplate.hasColumns(target.name())
                ? new SplitWriter(format, target, chosen)
                : new FormatWriter(format, target, chosen);
    }

    /**
     * A file that is open for reading.
     *
     * @param content already unpacked; the caller closes it
     * @param expectedColumns names that its header probably has, or none
     */
    record Input(
            String name, InputStream content, ReadOptions options, List<String> expectedColumns, RunContext context) {}

    /**
     * A file that is open for writing.
     *
     * @param name with its placeholders filled in
     * @param stream buffered, and packed if the name says so; the caller closes it
     * @param existing the file to which the run appends; null if it does not, or the file is missing or empty
     */
    record Output(String name, OutputStream stream, WriteOptions options, FileSource.@Nullable Part existing) {}
}
