package dev.dataflow.json.internal;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.file.ColumnOrder;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.internal.JsonNumbers;
import dev.dataflow.value.TextFormat;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamWriteException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/** Writes each row as an object on a line of its own, in UTF-8. */
final class JsonEncoder implements RowEncoder {
    /** Half of the generator's buffer, so that few rows cross its end: the code for that costs the JIT compiler much. */
    private static final int FULL = 4_000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .rootValueSeparator("")
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(JsonValues.MAX_DEPTH)
                    .build())
            .build();

    private final OutputStream out;
    private final boolean array;
    private final @Nullable ColumnOrder columns;
    private final TextFormat format;
    private final ToRow nested = ToRow.titled(List.of());

    private final Pending pending = new Pending();
    /** The keys of the last row, ready to be copied. */
    private @Nullable SerializableString[] keys = {};

    private JsonGenerator json = generator();
    private boolean empty = true;

    /** Rows are made here first, so that one that fails half-way leaves nothing in the file. */
    private static final class Pending extends ByteArrayOutputStream {
        void cutTo(int size) {
            count = size;
        }
    }

    JsonEncoder(OutputStream out, WriteOptions options, boolean array) {
        this.out = out;
        this.array = array;
        this.format = options.textFormat();
        this.columns = options.headers() == null ? null : new ColumnOrder(options.headers());
    }

    private JsonGenerator generator() {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), pending);
    }

    @Override
    public void add(Row row) throws IOException {
        int[] order = columns == null ? null : columns.order(row);
        int start = pending.size() + json.streamWriteOutputBuffered();
        try {
            if (array) {
                json.writeRaw(empty ? "[\n" : ",\n");
            }
            object(columns == null ? row.header().names() : columns.names(), row, order, /* outer= */ true);
            if (!array) {
                json.writeRaw('\n');
            }
        } catch (RejectedItemException | StreamConstraintsException | StreamWriteException e) {
            json.flush();
            pending.cutTo(start);
            json = generator();
            throw new RejectedItemException("The row cannot be written as JSON: " + e.getMessage(), e);
        }
        empty = false;
        if (start >= FULL) {
            drain();
        }
    }

    private void drain() throws IOException {
        json.flush();
        pending.writeTo(out);
        pending.reset();
    }

    private void object(List<String> names, Row row, int @Nullable [] order, boolean outer) {
        json.writeStartObject();
        for (int i = 0; i < names.size(); i++) {
            int column = order == null ? i : order[i];
            if (row.has(column)) {
                String name = names.get(i);
                if (outer) {
                    key(i, name);
                } else {
                    json.writeName(name);
                }
                value(row.get(column), name);
            }
        }
        json.writeEndObject();
    }

    private void key(int column, String name) {
        if (column >= keys.length) {
            keys = Arrays.copyOf(keys, 2 * column + 1);
        }
        SerializableString key = keys[column];
        if (key == null || !key.getValue().equals(name)) {
            // A ready-made key cannot hold half of a surrogate pair.
            if (name.chars().anyMatch(c -> Character.isSurrogate((char) c))) {
                json.writeName(name);
                return;
            }
            key = new SerializedString(name);
            keys[column] = key;
        }
        json.writeName(key);
    }

    private void value(@Nullable Object value, String key) {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(format.string(text, key));
        } else if (value instanceof Long || value instanceof Integer) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof BigDecimal decimal) {
            json.writeNumber(JsonNumbers.text(decimal));
        } else if (value instanceof Number number && isFinite(number)) {
            json.writeNumber(Values.text(number));
        } else if (value instanceof Optional<?> optional) {
            value(optional.orElse(null), key);
        } else if (value instanceof Map || value instanceof Row || hasColumns(value.getClass())) {
            Row row = nested.apply(value);
            object(row.header().names(), row, null, /* outer= */ false);
        } else if (value instanceof Collection<?> collection) {
            array(collection.toArray(), key);
        } else if (value.getClass().isArray() && !(value instanceof byte[])) {
            array(value, key);
        } else {
            json.writeString(format.string(value, key));
        }
    }

    private void array(Object elements, String key) {
        json.writeStartArray();
        for (int i = 0; i < Array.getLength(elements); i++) {
            value(Array.get(elements, i), key);
        }
        json.writeEndArray();
    }

    /** The JDK's own classes, such as dates, have getters too, but are single values. */
    private static boolean hasColumns(Class<?> type) {
        return !type.getName().startsWith("java.")
                && !type.isArray()
                && !Enum.class.isAssignableFrom(type)
                && !Collection.class.isAssignableFrom(type)
                && ToRow.headerOf(type).size() > 0;
    }

    private static boolean isFinite(Number number) {
        return number instanceof BigInteger || Double.isFinite(number.doubleValue());
    }

    @Override
    public void end(List<String> knownColumns) throws IOException {
        drain();
        if (array) {
            out.write((empty ? "[]\n" : "\n]\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public Map<String, String> notices() {
        return format.notices();
    }

    @Override
    public byte[] beforeAppended(FileSource.@Nullable Part existing) throws IOException {
        return existing == null || endsLine(existing) ? new byte[0] : new byte[] {'\n'};
    }

    private static boolean endsLine(FileSource.Part file) throws IOException {
        byte last = '\n';
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = file.open()) {
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                last = buffer[count - 1];
            }
        }
        return last == '\n';
    }
}
