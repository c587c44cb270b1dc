package dev.dataflow.jdbc;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.postgresql.util.ByteConverter;

/**
 * The binary form of numeric: the number of digits in base 10,000, the weight of the first, the sign, the scale, then
 * the digits. Numbers that fit a long, as nearly all do, are done here without allocating; the driver does the rest.
 */
final class PostgresNumeric {
    private static final int BASE = 10_000;
    private static final long[] POWERS = {1, 10, 100, 1000};
    private static final short NEGATIVE = 0x4000;
    private static final short NAN = (short) 0xC000;
    private static final short INFINITY = (short) 0xD000;
    private static final short NEGATIVE_INFINITY = (short) 0xF000;

    private PostgresNumeric() {}

    static void put(CopyBuffer buffer, Object value) {
        if (!(value instanceof BigDecimal number)) {
            short sign = value.equals("NaN") ? NAN : value.equals("Infinity") ? INFINITY : NEGATIVE_INFINITY;
            buffer.room(12).putInt(8).putInt(0).putShort(sign).putShort((short) 0);
            return;
        }
        int scale = number.scale();
        if (number.precision() > 15 || scale < 0) {
            byte[] bytes = ByteConverter.numeric(scale < 0 ? number.setScale(0) : number);
            buffer.room(4 + bytes.length).putInt(bytes.length).put(bytes);
            return;
        }
        long rest = Math.abs(number.scaleByPowerOfTen(scale).longValue()) * POWERS[-scale & 3];
        int digits = 0;
        for (long left = rest; left > 0; left /= BASE) {
            digits++;
        }
        ByteBuffer out = buffer.room(12 + 2 * digits);
        out.putInt(8 + 2 * digits).putShort((short) digits).putShort((short) (digits - 1 - (scale + 3) / 4));
        out.putShort(number.signum() < 0 ? NEGATIVE : 0).putShort((short) scale);
        int first = out.position();
        for (int i = digits - 1; i >= 0; i--, rest /= BASE) {
            out.putShort(first + 2 * i, (short) (rest % BASE));
        }
        out.position(first + 2 * digits);
    }

    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    static Object get(ByteBuffer in) {
        int start = in.position();
        int digits = Short.toUnsignedInt(in.getShort());
        int weight = in.getShort();
        short sign = in.getShort();
        int scale = in.getShort();
        if (sign == NAN || sign == INFINITY || sign == NEGATIVE_INFINITY) {
            return sign == NAN ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity";
        }
        if (digits > 4) {
            in.position(in.position() + 2 * digits);
            return ByteConverter.numeric(in.array(), start, 8 + 2 * digits);
        }
        long unscaled = 0;
        for (int i = 0; i < digits; i++) {
            unscaled = unscaled * BASE + in.getShort();
        }
        return BigDecimal.valueOf(sign == NEGATIVE ? -unscaled : unscaled, 4 * (digits - 1 - weight))
                .setScale(scale, RoundingMode.UNNECESSARY);
    }
}
