package dev.dataflow.json.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.file.internal.SkippedList;
import dev.dataflow.file.internal.StrictTextReader;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;

/** The records of a JSON file: the elements of its array, or the objects that follow each other in it. */
final class JsonArrayRecords implements JsonRecords {
    private final String file;
    private final StrictTextReader text;
    private final @Nullable String key;
    private final RunContext context;
    private final SkippedList otherArrays = new SkippedList();
    private final JsonParser parser;
    private final JsonValues values;
    private boolean begun;
    private boolean inArray;
    private long records;

    /** @param key where in an outer object the array is, with dots between levels */
    JsonArrayRecords(String file, StrictTextReader text, JsonValues values, @Nullable String key, RunContext context) {
        this.context = context;
        this.file = file;
        this.text = text;
        this.values = values;
        this.key = key;
        this.parser = JsonValues.FACTORY.createParser(ObjectReadContext.empty(), text);
    }

    @Override
    public @Nullable Entry next() throws IOException {
        try {
            return read();
        } catch (JacksonIOException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw text.misfit(file, line());
            }
            throw e.getCause();
        } catch (StreamConstraintsException | NumberFormatException e) {
            throw JsonValues.pastLimit(file, line(), e);
        } catch (JacksonException e) {
            throw new DataflowException(
                    "%s, line %d: the text is not valid JSON: %s. Correct it there."
                            .formatted(file, line(), JsonValues.explain(e)),
                    e);
        }
    }

    private long line() {
        return parser.currentLocation().getLineNr();
    }

    private @Nullable Entry read() {
        if (!begun && key != null) {
            find(key);
        }
        JsonToken token = parser.nextToken();
        if (token == null && !begun) {
            throw new DataflowException(
                    file + " is empty, as a failed export leaves it. A file without rows holds [].");
        }
        begun = true;
        while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
            inArray = !inArray;
            if (key != null) {
                finishOuterObject();
                return null;
            }
            token = parser.nextToken();
        }
        if (token == null) {
            return null;
        }
        long line = parser.currentTokenLocation().getLineNr();
        Entry entry = Entry.of(values.readRecord(parser), values, line, null);
        if (records++ == 0 && !inArray) {
            refuseWrapper(entry.fields());
        }
        return entry;
    }

    private void find(String path) {
        JsonToken token = parser.nextToken();
        for (String wanted : path.split("\\.", -1)) {
            String name = token == JsonToken.START_OBJECT ? parser.nextName() : null;
            while (name != null && !name.equals(wanted)) {
                passOver(parser.nextToken());
                name = parser.nextName();
            }
            token = name == null ? null : parser.nextToken();
        }
        if (token != JsonToken.START_ARRAY) {
            throw new DataflowException(
                    "%s has no array under the key '%s'. Correct the option sheet.".formatted(file, path));
        }
        inArray = true;
    }

    /** Moves past the value that begins with this token, and notes the arrays in it, which may hold rows too. */
    private void passOver(JsonToken token) {
        if (token == JsonToken.START_OBJECT) {
            while (parser.nextName() != null) {
                passOver(parser.nextToken());
            }
        } else if (token == JsonToken.START_ARRAY) {
            String path = parser.streamReadContext().getParent().pathAsPointer().toString();
            long elements = 0;
            for (; parser.nextToken() != JsonToken.END_ARRAY; elements++) {
                parser.skipChildren();
            }
            if (elements > 0) {
                otherArrays.add(
                        "%s (%d)".formatted(Values.quote(path.substring(1).replace('/', '.')), elements));
            }
        }
    }

    private void finishOuterObject() {
        while (!parser.streamReadContext().inRoot()) {
            passOver(parser.nextToken());
        }
        if (!otherArrays.isEmpty()) {
            context.notice(
                    "%s: read the array '%s', and passed over the elements of %s. The option sheet names the one to read."
                            .formatted(file, key, otherArrays));
        }
        if (parser.nextToken() != null) {
            throw new DataflowException("%s, line %d: more JSON follows the object that holds the rows. Split the file."
                    .formatted(file, line()));
        }
    }

    /** An object with a list of objects in it may be one row, or the envelope of many. */
    private void refuseWrapper(Map<?, ?> object) {
        String inner = keyOfRows(object);
        if (inner != null) {
            throw new DataflowException(("%s holds an object, not an array. If the rows are those under '%s', set the"
                            + " option sheet to that key; if each line is a row, name the file .jsonl or set format to jsonl.")
                    .formatted(file, inner));
        }
    }

    private static @Nullable String keyOfRows(Map<?, ?> object) {
        for (Map.Entry<?, ?> field : object.entrySet()) {
            if (field.getValue() instanceof List<?> list && (list.isEmpty() || list.get(0) instanceof Map)) {
                return String.valueOf(field.getKey());
            }
            String inner = field.getValue() instanceof Map<?, ?> map ? keyOfRows(map) : null;
            if (inner != null) {
                return field.getKey() + "." + inner;
            }
        }
        return null;
    }
}
