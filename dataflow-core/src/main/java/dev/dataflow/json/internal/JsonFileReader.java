package dev.dataflow.json.internal;

import dev.dataflow.ForwardingReader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.FormatReader;
import dev.dataflow.file.internal.StrictTextReader;
import dev.dataflow.value.ToRow;

/** A reader of JSON files. It stores a record that is no row as its text, and parses that again in a replay. */
public final class JsonFileReader<T> extends ForwardingReader<T, T> {

    public JsonFileReader(FileSource source, Class<T> type, ReadOptions options, JsonRecords.Opener records) {
        super(new FormatReader<>(
                source,
                type,
                (name, content, expected, context) -> new JsonRows(
                        name,
                        records.open(name, new StrictTextReader(content, options.charset()), context),
                        options,
                        context)));
    }

    private T restore(Row stored, RunContext context) throws Exception {
        ReaderTraits<T> files = super.traits();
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
    public ReaderTraits<T> traits() {
        return super.traits().withRestorer(this::restore);
    }

    @Override
    protected T convert(T item) {
        return item;
    }
}
