package dev.dataflow.json.internal;

import dev.dataflow.Header;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.FormatReader;
import dev.dataflow.file.internal.StrictTextReader;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A reader of JSON files. It stores a record that is no row as its text, and parses that again in a replay. */
public final class JsonFileReader<T> implements Reader<T> {
    private final FormatReader<T> files;

    public JsonFileReader(FileSource source, Class<T> type, ReadOptions options, JsonRecords.Opener records) {
        files = new FormatReader<>(
                source,
                type,
                (name, content, expected, context) -> new JsonRows(
                        name,
                        records.open(name, new StrictTextReader(content, options.charset()), context),
                        options,
                        context));
    }

    @Override
    public T restore(Row stored, RunContext context) {
        if (!stored.header().equals(JsonRows.MALFORMED)) {
            return files.restore(JsonRows.widened(stored, context), context);
        }
        char[] text = String.valueOf(stored.get(0)).toCharArray();
        JsonRecords.Entry entry =
                JsonLineRecords.parse("The corrected item", text, 0, text.length, 1, new JsonValues());
        String fault = entry == null ? "The line is empty." : entry.fault();
        if (entry == null || fault != null) {
            throw new RejectedItemException(String.valueOf(fault));
        }
        return files.restore(JsonRows.widened(new ToRow().apply(entry.fields()), context), context);
    }

    @Override
    public void open(RunContext context) throws IOException {
        files.open(context);
    }

    @Override
    public @Nullable T read() throws IOException {
        return files.read();
    }

    @Override
    public long line() {
        return files.line();
    }

    @Override
    public @Nullable Row input() {
        return files.input();
    }

    @Override
    public double progress() {
        return files.progress();
    }

    @Override
    public int size() {
        return files.size();
    }

    @Override
    public @Nullable Position position() {
        return files.position();
    }

    @Override
    public @Nullable Header header() {
        return files.header();
    }

    @Override
    public String name() {
        return files.name();
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
