package dev.dataflow.file.internal.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import dev.dataflow.value.internal.DateConverter;
import dev.dataflow.value.internal.ValueFormatter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Turns rows into bytes that only this object reads again. What comes back is written to any format as the original would be: numbers, dates and
 * times keep their classes, lists and objects their shape, and all else is its text.
 */
final class RowCodec {
    /** A source whose rows have ever new columns must not fill the memory. */
    private static final int MOST_HEADERS = 64;

    private static final Kind[] KINDS = Kind.values();

    /** The rarer classes, which go by their text. */
    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.ofEntries(
            entry(Boolean.class, Boolean::valueOf),
            entry(Byte.class, Byte::valueOf),
            entry(Short.class, Short::valueOf),
            entry(Float.class, Float::valueOf),
            entry(BigInteger.class, BigInteger::new),
            entry(UUID.class, UUID::fromString),
            entry(LocalTime.class, LocalTime::parse),
            entry(OffsetTime.class, OffsetTime::parse),
            entry(Duration.class, Duration::parse),
            entry(ZonedDateTime.class, ZonedDateTime::parse));

    private static final List<Class<?>> PARSED = List.copyOf(PARSERS.keySet());

    private enum Kind {
        NULL,
        GAP,
        TEXT,
        LONG,
        INTEGER,
        DOUBLE,
        DECIMAL,
        DATE,
        DATE_TIME,
        OFFSET_DATE_TIME,
        INSTANT,
        BYTES,
        PARSED,
        LIST,
        MAP,
        OBJECT
    }

    private final List<Header> headers = new ArrayList<>();
    private final ToRow toRow = ToRow.titled(List.of());
    private ByteBuffer out = ByteBuffer.allocate(1 << 10);

    /** The bytes lie before the buffer's position, until the next call. */
    ByteBuffer encode(Row row) {
        out.clear();
        int known = headers.indexOf(row.header());
        if (known < 0 && headers.size() < MOST_HEADERS) {
            known = headers.size();
            headers.add(row.header());
        }
        out.put((byte) known);
        if (known < 0) {
            put(row.header().names());
        }
        for (int i = 0; i < row.size(); i++) {
            if (row.has(i)) {
                put(row.get(i));
            } else {
                begin(Kind.GAP);
            }
        }
        return out;
    }

    Row decode(ByteBuffer in) {
        int known = in.get();
        Header header = known >= 0
                ? headers.get(known)
                : Header.of(((List<?>) Objects.requireNonNull(value(in)))
                        .stream().map(String::valueOf).toList());
        @Nullable Object[] values = new Object[header.size()];
        boolean gaps = false;
        for (int i = 0; i < values.length; i++) {
            values[i] = value(in);
            gaps |= values[i] == Kind.GAP;
        }
        if (!gaps) {
            return header.row(values);
        }
        Map<String, @Nullable Object> given =
                new LinkedHashMap<>(header.row(values).toMap());
        given.values().removeIf(value -> value == Kind.GAP);
        return Objects.requireNonNull(header.rowOf(given));
    }

    private void put(@Nullable Object value) {
        if (value == null) {
            begin(Kind.NULL);
        } else if (value instanceof String text) {
            put(Kind.TEXT, text);
        } else if (value instanceof Long number) {
            begin(Kind.LONG).putLong(number);
        } else if (value instanceof Integer number) {
            begin(Kind.INTEGER).putInt(number);
        } else if (value instanceof Double number) {
            begin(Kind.DOUBLE).putDouble(number);
        } else if (value instanceof BigDecimal number) {
            put(Kind.DECIMAL, number.toString());
        } else if (value instanceof LocalDate date) {
            begin(Kind.DATE).putLong(date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            put(Kind.DATE_TIME, time);
        } else if (value instanceof OffsetDateTime time) {
            put(Kind.OFFSET_DATE_TIME, time.toLocalDateTime())
                    .putInt(time.getOffset().getTotalSeconds());
        } else if (value instanceof Instant time) {
            begin(Kind.INSTANT).putLong(time.getEpochSecond()).putInt(time.getNano());
        } else if (PARSED.contains(value.getClass())) {
            put(Kind.PARSED, value.toString());
            reserve(1).put((byte) PARSED.indexOf(value.getClass()));
        } else {
            putRarer(value);
        }
    }

    private void putRarer(Object value) {
        List<@Nullable Object> elements = ValueFormatter.elements(value);
        if (elements != null) {
            begin(Kind.LIST).putInt(elements.size());
            elements.forEach(this::put);
        } else if (value instanceof byte[] bytes) {
            begin(Kind.BYTES).putInt(bytes.length);
            reserve(bytes.length).put(bytes);
        } else if (value instanceof Optional<?> optional) {
            put(optional.orElse(null));
        } else if (value instanceof Date) {
            put(DateConverter.modern(value));
        } else if (value instanceof Number) {
            put(new BigDecimal(value.toString()));
        } else if (value instanceof Map || value instanceof Row) {
            putFields(Kind.MAP, value);
        } else if (!value.getClass().getName().startsWith("java.")
                && !(value instanceof Enum)
                && ToRow.headerOf(value.getClass()).size() > 0) {
            putFields(Kind.OBJECT, value);
            put(jsonOf(value));
        } else {
            put(Values.text(value));
        }
    }

    private static String jsonOf(Object value) {
        try {
            return JsonText.write(value);
        } catch (JacksonException e) {
            return JsonText.write(value.toString());
        }
    }

    private void putFields(Kind kind, Object value) {
        Map<String, @Nullable Object> fields = toRow.apply(value).given().toMap();
        begin(kind).putInt(fields.size());
        fields.forEach((name, field) -> {
            put(name);
            put(field);
        });
    }

    private ByteBuffer put(Kind kind, LocalDateTime time) {
        return begin(kind)
                .putLong(time.toLocalDate().toEpochDay())
                .putLong(time.toLocalTime().toNanoOfDay());
    }

    /** Not as UTF-8, which cannot hold half a surrogate pair. A negative length stands for two bytes a character. */
    private void put(Kind kind, String text) {
        int length = text.length();
        int start = begin(kind).putInt(length).position();
        byte[] bytes = reserve(2 * length).array();
        int all = 0;
        for (int i = 0; i < length; i++) {
            char character = text.charAt(i);
            all |= character;
            bytes[start + i] = (byte) character;
        }
        if (all > 0xff) {
            out.putInt(start - Integer.BYTES, -length).asCharBuffer().put(text);
        }
        out.position(start + (all > 0xff ? 2 * length : length));
    }

    /** Leaves room for the longest value of a fixed size. */
    @SuppressWarnings("EnumOrdinal") // The bytes do not outlive the process.
    private ByteBuffer begin(Kind kind) {
        return reserve(1 + 3 * Long.BYTES).put((byte) kind.ordinal());
    }

    private ByteBuffer reserve(int more) {
        if (out.remaining() < more) {
            out = ByteBuffer.allocate(out.capacity() * 3 / 2 + more).put(out.flip());
        }
        return out;
    }

    private static @Nullable Object value(ByteBuffer in) {
        return switch (KINDS[in.get()]) {
            case NULL -> null;
            case GAP -> Kind.GAP;
            case TEXT -> text(in);
            case LONG -> in.getLong();
            case INTEGER -> in.getInt();
            case DOUBLE -> in.getDouble();
            case DECIMAL -> new BigDecimal(text(in));
            case DATE -> LocalDate.ofEpochDay(in.getLong());
            case DATE_TIME -> dateTime(in);
            case OFFSET_DATE_TIME -> dateTime(in).atOffset(ZoneOffset.ofTotalSeconds(in.getInt()));
            case INSTANT -> Instant.ofEpochSecond(in.getLong(), in.getInt());
            case BYTES -> {
                byte[] bytes = new byte[in.getInt()];
                in.get(bytes);
                yield bytes;
            }
            case PARSED -> {
                String text = text(in);
                yield Objects.requireNonNull(PARSERS.get(PARSED.get(in.get()))).apply(text);
            }
            case LIST -> {
                List<@Nullable Object> elements = new ArrayList<>();
                for (int left = in.getInt(); left > 0; left--) {
                    elements.add(value(in));
                }
                yield elements;
            }
            case MAP -> fields(in);
            case OBJECT -> new StandIn(fields(in), String.valueOf(value(in)));
        };
    }

    private static Map<String, @Nullable Object> fields(ByteBuffer in) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            fields.put(String.valueOf(value(in)), value(in));
        }
        return fields;
    }

    private static LocalDateTime dateTime(ByteBuffer in) {
        return LocalDate.ofEpochDay(in.getLong()).atTime(LocalTime.ofNanoOfDay(in.getLong()));
    }

    private static String text(ByteBuffer in) {
        int length = in.getInt();
        int start = in.position();
        String text = length >= 0
                ? new String(in.array(), in.arrayOffset() + start, length, ISO_8859_1)
                : in.asCharBuffer().limit(-length).toString();
        in.position(start + (length >= 0 ? length : -2 * length));
        return text;
    }

    /** A nested record or bean: a map for formats that have objects, and for the others the JSON that its own class gives. */
    private static final class StandIn extends AbstractMap<String, @Nullable Object> {
        private final Map<String, @Nullable Object> fields;

        private final String json;

        StandIn(Map<String, @Nullable Object> fields, String json) {
            this.fields = fields;
            this.json = json;
        }

        @JsonValue
        @JsonRawValue
        @SuppressWarnings("UnusedMethod") // Jackson calls it.
        String json() {
            return json;
        }

        @Override
        public Set<Map.Entry<String, @Nullable Object>> entrySet() {
            return fields.entrySet();
        }
    }
}
