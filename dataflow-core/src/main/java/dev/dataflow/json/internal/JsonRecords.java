package dev.dataflow.json.internal;

import dev.dataflow.value.JsonText;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The records of a JSON file, before they have columns. */
interface JsonRecords {

    /**
     * @param fields the object's; none if it has a fault, or values
     * @param values the object's, if it has just the expected keys
     * @param fault why the record is no row, if so
     * @param text the JSON of a record that has a fault
     */
    @SuppressWarnings("ArrayRecordComponent") // It becomes the row's own array, without a copy.
    record Entry(
            Map<?, ?> fields,
            @Nullable Object @Nullable [] values,
            long line,
            int size,
            @Nullable String fault,
            String text) {

        static Entry bad(String fault, String text, long line) {
            return new Entry(Map.of(), null, line, text.length(), fault, text);
        }

        /** The value that was just read. */
        static Entry of(@Nullable Object value, JsonValues reader, long line, @Nullable String text) {
            if (value instanceof Object[] values) {
                return new Entry(Map.of(), values, line, reader.size(), null, "");
            }
            String repeated = reader.repeatedKey();
            if (value instanceof Map<?, ?> fields && repeated == null) {
                return new Entry(fields, null, line, reader.size(), null, "");
            }
            String fault = repeated != null
                    ? "The key %s is there twice. Remove one.".formatted(Values.quote(repeated))
                    : "The record is %s, but a row must be an object in braces."
                            .formatted(value instanceof List ? "an array" : value == null ? "null" : "a single value");
            return bad(fault, text != null ? text : JsonText.write(value), line);
        }
    }

    /** Returns null at the end. */
    @Nullable
    Entry next() throws IOException;
}
