package dev.dataflow.json.internal;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.RowDecoder;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.StrictTextReader;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import java.util.List;

/** A JSON array and JSON Lines as file formats. */
public enum JsonFormat implements Format {
    ARRAY,
    LINES;

    @Override
    public List<String> names() {
        return this == ARRAY ? List.of("json") : List.of("jsonl", "ndjson");
    }

    @Override
    public RowDecoder decoder(Input input) throws IOException {
        StrictTextReader text =
                new StrictTextReader(input.content(), input.options().charset());
        JsonValues values = new JsonValues();
        JsonRecords records = this == ARRAY
                ? new JsonArrayRecords(
                        input.name(), text, values, input.options().sheet(), input.context())
                : new JsonLineRecords(input.name(), text, values, input.context());
        return new JsonRows(input.name(), records, values, text.charset(), input.options(), input.context());
    }

    @Override
    public RowEncoder encoder(Output output) {
        return new JsonEncoder(output.stream(), output.options(), /* array= */ this == ARRAY);
    }

    @Override
    public void checkWrite(FileTarget target, WriteOptions options) {
        if (this == ARRAY) {
            Format.super.checkWrite(target, options);
        }
    }

    /** A record that is no row is stored as its text, which is parsed again here. */
    @Override
    public Row restore(Row stored, RunContext context) {
        if (!stored.header().equals(JsonRows.MALFORMED)) {
            return JsonRows.widened(stored, context);
        }
        char[] text = String.valueOf(stored.get(0)).toCharArray();
        JsonRecords.Entry entry =
                JsonLineRecords.parse("The corrected item", text, 0, text.length, 1, new JsonValues());
        String fault = entry == null ? "The line is empty." : entry.fault();
        if (entry == null || fault != null) {
            throw new RejectedItemException(String.valueOf(fault));
        }
        return JsonRows.widened(new ToRow().apply(entry.fields()), context);
    }
}
