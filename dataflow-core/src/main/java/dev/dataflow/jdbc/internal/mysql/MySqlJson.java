package dev.dataflow.jdbc.internal.mysql;

import dev.dataflow.jdbc.internal.catalog.JsonLimits;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.value.JsonText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/**
 * Finds JSON numbers that MySQL would change: it parses them by arithmetic in doubles, which may end on a neighbour of the
 * nearest one. So each number at risk is spelt in a way for which that arithmetic comes out right. The column keeps no
 * spelling.
 */
final class MySqlJson {
    /** A double holds every integer of so many digits, and every power of ten up to this one. */
    private static final int EXACT_DIGITS = 15;

    private static final int EXACT_POWER = 22;
    private static final int GREATEST_POWER = 308;
    private static final int MOST_DIGITS = 100;

    private MySqlJson() {}

    /** The text to send; a rejection if the column would change it. */
    static String exact(TableColumn column, String json) {
        String objection = JsonLimits.objection(json, true);
        if (objection != null) {
            throw column.unfit(json, objection);
        }
        StringBuilder spelt = new StringBuilder();
        int copied = 0;
        try (JsonParser parser = JsonText.MAPPER.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (isAtRisk(parser, token)) {
                    String given = parser.getString();
                    String spelling = spelling(Double.parseDouble(given));
                    if (spelling == null) {
                        throw column.unfit(json, JsonLimits.rounded(given));
                    }
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    spelt.append(json, copied, start).append(spelling);
                    copied = start + given.length();
                }
            }
        } catch (JacksonException | NumberFormatException e) {
            // The server says why it is no JSON.
            return json;
        }
        return copied == 0 ? json : spelt.append(json, copied, json.length()).toString();
    }

    /** The column keeps neither spaces, nor the order of names, nor how a double is spelt. */
    static boolean isSame(String given, String stored) {
        JsonNode parsed = JsonText.tryRead(given, JsonNode.class);
        JsonNode other = JsonText.tryRead(stored, JsonNode.class);
        return parsed != null
                && other != null
                && parsed.equals(
                        (one, two) -> one.equals(two)
                                        || (one.isFloatingPointNumber()
                                                && two.isFloatingPointNumber()
                                                && one.decimalValue().doubleValue()
                                                        == two.decimalValue().doubleValue())
                                ? 0
                                : 1,
                        other);
    }

    private static boolean isAtRisk(JsonParser parser, JsonToken token) {
        if (!token.isNumeric()) {
            return false;
        }
        BigDecimal number = parser.getDecimalValue();
        return token == JsonToken.VALUE_NUMBER_INT
                ? !JsonLimits.has64Bits(number.toBigInteger())
                : number.signum() != 0 && (number.precision() > EXACT_DIGITS || Math.abs(number.scale()) > EXACT_POWER);
    }

    /** Digits and an exponent that an exact parser, too, takes for this number. */
    private static @Nullable String spelling(double number) {
        BigDecimal exact = new BigDecimal(number);
        for (int digits = EXACT_DIGITS; digits <= MOST_DIGITS; digits++) {
            int scale = digits - exact.precision() + exact.scale();
            // Rounding the digits to a double may miss, where beginning from a neighbour would not.
            for (double aim : new double[] {0, -0.45, 0.45}) {
                BigDecimal near = exact.add(new BigDecimal(Math.ulp(number)).multiply(BigDecimal.valueOf(aim)))
                        .setScale(scale, RoundingMode.HALF_EVEN);
                if (parsed(near.unscaledValue(), -scale) == number && near.doubleValue() == number) {
                    return near.unscaledValue() + "e" + -scale;
                }
            }
        }
        return null;
    }

    /** As RapidJSON does at its normal precision: 64 bits of digits at once, the rest one by one, then the power. */
    private static double parsed(BigInteger digits, int exponent) {
        double value = whole(digits);
        if (exponent < -GREATEST_POWER) {
            return value / power(GREATEST_POWER) / power(-exponent - GREATEST_POWER);
        }
        return exponent < 0 ? value / power(-exponent) : value * power(exponent);
    }

    private static double whole(BigInteger digits) {
        if (JsonLimits.has64Bits(digits)) {
            return digits.doubleValue();
        }
        BigInteger[] parts = digits.divideAndRemainder(BigInteger.TEN);
        return whole(parts[0]) * 10 + parts[1].intValue();
    }

    private static double power(int exponent) {
        return Double.parseDouble("1e" + exponent);
    }
}
