package dev.dataflow.json.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.value.RecordLimit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/** Reads one JSON value at a time into texts, exact numbers, lists and maps, within the limits for one record. */
public final class JsonValues {
    public static final int MAX_RECORD = RecordLimit.CHARACTERS;
    public static final int MAX_DEPTH = 200;
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(MAX_RECORD)
                    .build())
            .build();

    /** Each value counts for this much beside its text, because a record of {@code {}}s takes far more memory than disk. */
    private static final int SIZE_OF_A_VALUE = 16;

    private final boolean record;
    private SerializableString[] expected = {};
    private int size;
    private @Nullable String repeatedKey;

    public JsonValues() {
        this(true);
    }

    private JsonValues(boolean record) {
        this.record = record;
    }

    /** Reads a value that is no record, such as a job's options: of any size, with small numbers as Integer. */
    public static @Nullable Object readWhole(JsonParser parser) {
        return new JsonValues(false).read(parser);
    }

    /** The value at the parser's current token. */
    public @Nullable Object read(JsonParser parser) {
        size = 0;
        repeatedKey = null;
        return value(parser, parser.currentToken());
    }

    /** Names the keys that most records will have, in their order. */
    void expect(List<String> keys) {
        expected = keys.stream().map(SerializedString::new).toArray(SerializableString[]::new);
    }

    /** As {@link #read}, but an object with just the {@link #expect expected} keys gives an array of its values, which spares a map. */
    @Nullable
    Object readRecord(JsonParser parser) {
        if (expected.length == 0 || parser.currentToken() != JsonToken.START_OBJECT) {
            return read(parser);
        }
        size = SIZE_OF_A_VALUE;
        repeatedKey = null;
        @Nullable Object[] values = new Object[expected.length];
        int found = 0;
        for (; found < values.length && parser.nextName(expected[found]); found++) {
            grow(expected[found].charLength());
            values[found] = value(parser, parser.nextToken());
        }
        if (found == values.length && parser.nextToken() == JsonToken.END_OBJECT && repeatedKey == null) {
            return values;
        }
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < found; i++) {
            map.put(expected[i].getValue(), values[i]);
        }
        return rest(map, parser.currentToken() == JsonToken.END_OBJECT ? null : parser.currentName(), parser);
    }

    public int size() {
        return size;
    }

    /** A key that one object of the last value had twice, so that one of its values would be lost. */
    public @Nullable String repeatedKey() {
        return repeatedKey;
    }

    private @Nullable Object value(JsonParser parser, JsonToken token) {
        grow(SIZE_OF_A_VALUE);
        return switch (token) {
            case VALUE_STRING -> {
                String text = parser.getString();
                grow(text.length());
                yield text;
            }
            case VALUE_NUMBER_INT -> record ? longOrDecimal(parser) : parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case START_ARRAY -> list(parser);
            case START_OBJECT -> rest(new LinkedHashMap<>(), parser.nextName(), parser);
            default -> null;
        };
    }

    private static Object longOrDecimal(JsonParser parser) {
        return parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                ? parser.getDecimalValue()
                : (Object) parser.getLongValue();
    }

    private List<@Nullable Object> list(JsonParser parser) {
        List<@Nullable Object> list = new ArrayList<>();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            list.add(value(parser, token));
        }
        return list;
    }

    /** Adds an object's entries from this key on. */
    private Map<String, @Nullable Object> rest(
            Map<String, @Nullable Object> map, @Nullable String first, JsonParser parser) {
        for (String key = first; key != null; key = parser.nextName()) {
            grow(key.length());
            int before = map.size();
            map.put(key, value(parser, parser.nextToken()));
            if (map.size() == before) {
                repeatedKey = key;
            }
        }
        return map;
    }

    private void grow(int more) {
        size += more;
        if (size > MAX_RECORD && record) {
            throw new StreamConstraintsException("The record is too large");
        }
    }

    public static DataflowException pastLimit(String source, long line, @Nullable Throwable cause) {
        return new DataflowException(
                ("%s, line %d: the record is past a limit: %s, %d levels of nesting, or 1000 digits in a number."
                                + " If it is an object around the rows, set the option sheet to their key.")
                        .formatted(source, line, RecordLimit.describe(), MAX_DEPTH),
                cause);
    }

    /** The parser's complaint, without its advice to programmers. */
    public static String explain(JacksonException failure) {
        return failure.getOriginalMessage()
                .replaceAll("(?s):? enable `.*| \\((start marker|for \\w+ starting|not recognized as one).*", "");
    }
}
