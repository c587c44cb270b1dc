package dev.dataflow.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The binary forms of PostgreSQL's common types, as their send and receive functions have them. */
final class PostgresBinary {
    static final byte[] COPY_HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;
    private static final long MICROS = 1_000_000;
    private static final long END_OF_DAY = 86_400 * MICROS;
    private static final int LAST_TIMESTAMP_YEAR = 294_276;
    private static final long LAST_SECOND =
            LocalDate.of(LAST_TIMESTAMP_YEAR + 1, 1, 1).toEpochDay() * 86_400;
    private static final int FIRST_YEAR = -4713;

    private PostgresBinary() {}

    static boolean decodes(ColumnType type) {
        return type != ColumnType.ARRAY && type != ColumnType.MONEY && type != ColumnType.OTHER;
    }

    static boolean encodes(TableColumn column) {
        // Only jsonb has a version byte, and a domain's name does not say which of the two is behind it.
        return column.type() == ColumnType.JSON ? column.typeName().matches("jsonb?") : decodes(column.type());
    }

    /** Whether the value's binary form does not overflow. The server checks the exact limits. */
    static boolean isInRange(Object value) {
        if (value instanceof LocalDate date) {
            return date.getYear() >= FIRST_YEAR && date.getYear() <= 5_874_897;
        } else if (value instanceof LocalDateTime time) {
            return time.getYear() >= FIRST_YEAR && time.getYear() <= LAST_TIMESTAMP_YEAR;
        } else if (value instanceof Instant instant) {
            return instant.getEpochSecond() > -LAST_SECOND / 2 && instant.getEpochSecond() < LAST_SECOND;
        }
        return true;
    }

    /** Adds the value's length and the value. */
    static void put(CopyBuffer out, TableColumn column, @Nullable Object value) {
        if (value == null) {
            out.putInt(-1);
            return;
        }
        switch (column.type()) {
            case BOOLEAN -> out.putInt(1).putByte((Boolean) value ? 1 : 0);
            case SMALLINT -> out.putInt(2).putShort((Short) value);
            case INTEGER -> out.putInt(4).putInt((Integer) value);
            case BIGINT -> out.putInt(8).putLong((Long) value);
            case REAL -> out.putInt(4).putInt(Float.floatToRawIntBits((Float) value));
            case DOUBLE -> out.putInt(8).putLong(Double.doubleToRawLongBits((Double) value));
            case DECIMAL -> PostgresNumeric.put(out, value);
            case DATE -> out.putInt(4).putInt(days(value));
            case TIME ->
                out.putInt(8).putLong(value instanceof LocalTime time ? time.toNanoOfDay() / 1000 : END_OF_DAY);
            case TIMESTAMP, INSTANT -> out.putInt(8).putLong(micros(value));
            case UUID ->
                out.putInt(16)
                        .putLong(((UUID) value).getMostSignificantBits())
                        .putLong(((UUID) value).getLeastSignificantBits());
            case BINARY -> putBytes(out, (byte[]) value);
            case JSON ->
                putBytes(out, (column.typeName().equals("jsonb") ? "\1" + value : (String) value).getBytes(UTF_8));
            default -> putBytes(out, ((String) value).getBytes(UTF_8));
        }
    }

    private static void putBytes(CopyBuffer out, byte[] bytes) {
        out.putInt(bytes.length).put(bytes);
    }

    private static int days(Object value) {
        if (value instanceof LocalDate date) {
            return (int) (date.toEpochDay() - EPOCH_DAY);
        }
        return value.equals("infinity") ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano")
    private static long micros(Object value) {
        if (value instanceof LocalDateTime time) {
            return (time.toEpochSecond(ZoneOffset.UTC) - EPOCH_SECOND) * MICROS + time.getNano() / 1000;
        } else if (value instanceof Instant instant) {
            return (instant.getEpochSecond() - EPOCH_SECOND) * MICROS + instant.getNano() / 1000;
        }
        return value.equals("infinity") ? Long.MAX_VALUE : Long.MIN_VALUE;
    }

    /**
     * Takes a value that is not null. There is one for each type, rather than one method for all, which the JIT compiler would copy
     * into its callers and compile again for each rare value.
     */
    interface Decoder {
        Object get(CopyMessage in, int length);
    }

    static Decoder decoderOf(ColumnType type, boolean jsonb) {
        return switch (type) {
            case BOOLEAN -> (in, length) -> in.getByte() != 0;
            case SMALLINT -> (in, length) -> (int) in.getShort();
            case INTEGER -> (in, length) -> in.getInt();
            case BIGINT -> (in, length) -> in.getLong();
            case REAL -> (in, length) -> Float.intBitsToFloat(in.getInt());
            case DOUBLE -> (in, length) -> Double.longBitsToDouble(in.getLong());
            case DECIMAL -> PostgresNumeric::get;
            case DATE -> (in, length) -> date(in.getInt());
            case TIME -> (in, length) -> time(in.getLong());
            case TIMESTAMP, INSTANT -> (in, length) -> timestamp(in.getLong(), type);
            case UUID -> (in, length) -> new UUID(in.getLong(), in.getLong());
            case BINARY -> CopyMessage::getBytes;
            default -> jsonb ? (in, length) -> in.skip(1).getText(length - 1) : CopyMessage::getText;
        };
    }

    private static Object date(int days) {
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            return days > 0 ? "infinity" : "-infinity";
        }
        return LocalDate.ofEpochDay(EPOCH_DAY + days);
    }

    private static Object time(long micros) {
        return micros == END_OF_DAY ? "24:00:00" : LocalTime.ofNanoOfDay(micros * 1000);
    }

    private static Object timestamp(long micros, ColumnType type) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return micros > 0 ? "infinity" : "-infinity";
        }
        long second = EPOCH_SECOND + Math.floorDiv(micros, MICROS);
        int nano = (int) Math.floorMod(micros, MICROS) * 1000;
        return type == ColumnType.INSTANT
                ? Instant.ofEpochSecond(second, nano)
                : LocalDateTime.ofEpochSecond(second, nano, ZoneOffset.UTC);
    }
}
