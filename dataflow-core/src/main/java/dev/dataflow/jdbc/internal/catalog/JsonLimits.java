package dev.dataflow.jdbc.internal.catalog;

import dev.dataflow.value.JsonText;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** What a database that parses JSON into a form of its own would lose. Text that is no JSON is left for it to refuse. */
public final class JsonLimits {
    /** So many digits come back from any double; the shortest spelling of one may need two more. */
    private static final int SAFE_DIGITS = 15;

    private static final int MOST_DIGITS = 17;

    private JsonLimits() {}

    /** @param doubles whether a number becomes a double unless it is an integer of 64 bits */
    public static @Nullable String objection(String json, boolean doubles) {
        List<Set<String>> names = new ArrayList<>();
        try (JsonParser parser = JsonText.MAPPER.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    names.add(new HashSet<>());
                } else if (token == JsonToken.END_OBJECT) {
                    names.remove(names.size() - 1);
                } else if (token == JsonToken.PROPERTY_NAME
                        && !names.get(names.size() - 1).add(parser.currentName())) {
                    return "has the name %s twice, and only the last would be kept"
                            .formatted(Values.quote(parser.currentName()));
                } else if (doubles && token.isNumeric() && !survives(parser.getDecimalValue(), token)) {
                    return rounded(parser.getString());
                }
            }
            return null;
        } catch (JacksonException | NumberFormatException e) {
            return null;
        }
    }

    private static boolean survives(BigDecimal number, JsonToken token) {
        if (number.signum() == 0) {
            return true;
        } else if (token == JsonToken.VALUE_NUMBER_INT && has64Bits(number.toBigInteger())) {
            return true;
        }
        double nearest = number.doubleValue();
        if (!Double.isFinite(nearest) || nearest == 0) {
            return false;
        }
        BigDecimal given = number.stripTrailingZeros();
        if (token == JsonToken.VALUE_NUMBER_FLOAT && BigDecimal.valueOf(nearest).compareTo(given) == 0) {
            return true;
        }
        int most = token == JsonToken.VALUE_NUMBER_INT ? SAFE_DIGITS : MOST_DIGITS;
        MathContext digits = new MathContext(given.precision());
        return given.precision() <= most
                && new BigDecimal(nearest).round(digits).compareTo(given) == 0;
    }

    public static boolean has64Bits(BigInteger number) {
        return number.bitLength() <= (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
    }

    public static String rounded(String number) {
        return "holds the number %s, which the column would round. Put it in quotes".formatted(Values.quote(number));
    }
}
