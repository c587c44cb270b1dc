package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.load.CopyBuffer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.postgresql.util.ByteConverter;

/**
 * The binary form of numeric: the number of digits in base 10,000, the weight of the first, the sign, the scale, then
 * the digits. Numbers of a few digits, as nearly all are, are done here; the driver does the rest.
 */
final class PostgresNumeric {
    private static final int BASE = 10_000;
    private static final long[] POWERS = {1, 10, 100, 1000};
    private static final short NEGATIVE = 0x4000;
    private static final short NAN = (short) 0xC000;
    private static final short INFINITY = (short) 0xD000;
    private static final short NEGATIVE_INFINITY = (short) 0xF000;

    private PostgresNumeric() {}

    static void put(CopyBuffer out, Object value) {
        if (!(value instanceof BigDecimal number)) {
            short sign = value.equals("NaN") ? NAN : value.equals("Infinity") ? INFINITY : NEGATIVE_INFINITY;
            out.putInt(8).putInt(0).putShort(sign).putShort(0);
            return;
        }
        int scale = number.scale();
        if (number.precision() > 13 || scale < 0) {
            byte[] bytes = ByteConverter.numeric(scale < 0 ? number.setScale(0) : number);
            out.putInt(bytes.length).put(bytes);
            return;
        }
        long rest = Math.abs(number.scaleByPowerOfTen(scale).longValue()) * POWERS[-scale & 3];
        int digits = 0;
        // At most four digits, of 14 bits each.
        long reversed = 0;
        for (; rest > 0; rest /= BASE, digits++) {
            reversed = reversed << 14 | rest % BASE;
        }
        out.putInt(8 + 2 * digits).putShort(digits).putShort(digits - 1 - (scale + 3) / 4);
        out.putShort(number.signum() < 0 ? NEGATIVE : 0).putShort(scale);
        for (int i = 0; i < digits; i++, reversed >>>= 14) {
            out.putShort((int) (reversed & 0x3fff));
        }
    }

    static Object get(CopyMessage in, int length) {

        int digits = Short.toUnsignedInt(in.getShort());
        int weight = in.getShort();
        short sign = in.getShort();
        int scale = in.getShort();
        if (sign == NAN || sign == INFINITY || sign == NEGATIVE_INFINITY) {
            return sign == NAN ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity";
        }
        if (digits > 4) {
            return ByteConverter.numeric(in.skip(-8).getBytes(length));
        }
        long unscaled = 0;
        for (int i = 0; i < digits; i++) {
            unscaled = unscaled * BASE + in.getShort();
        }
        int padding = 4 * (digits - 1 - weight) - scale;
        if (padding >= 0 && padding < POWERS.length) {
            return BigDecimal.valueOf((sign == NEGATIVE ? -unscaled : unscaled) / POWERS[padding], scale);
        }
        return BigDecimal.valueOf(sign == NEGATIVE ? -unscaled : unscaled, scale + padding)
                .setScale(scale, RoundingMode.UNNECESSARY);
    }
}
