package dev.dataflow.jdbc.internal.postgres;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds values that a PostgreSQL interval column would round or cut short. PostgreSQL drops the fields below its last, and
 * rounds its seconds, without a word.
 */
final class PostgresInterval {
    private static final int MONTH = 1 << 1;
    private static final int DAY = 1 << 3;
    private static final int HOUR = 1 << 10;
    private static final int MINUTE = 1 << 11;
    private static final int SECOND = 1 << 12;
    private static final int MOST_PLACES = 6;
    private static final Pattern PART = Pattern.compile("(?<years>\\d++)-(?<months>\\d++)(?![:.\\d]| ?[a-z])"
            + "|(?<hours>\\d++):(?<minutes>\\d++)(?::(?<seconds>\\d++(?:\\.\\d++)?)|(?<fraction>\\.\\d++))?"
            + "|(?<number>\\d*+\\.\\d++|\\d++)(?<beforeTime> ++[-+]?(?=\\d++:))? *+(?<unit>[a-z]*+)");

    private final int fields;
    private final int places;

    /** @param modifier the mask of the column's fields above the places of its seconds; no mask stands for all */
    PostgresInterval(int modifier) {
        this.fields = modifier >> 16 == 0 ? SECOND : modifier >> 16;
        this.places = Math.min(modifier & 0xffff, MOST_PLACES);
    }

    /** Each part must fit by itself, since months, days and seconds are stored apart. */
    boolean keeps(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        Matcher part = PART.matcher(lower);
        boolean isoDate = false;
        for (int end = 0; part.find(); end = part.end()) {
            isoDate = (isoDate || lower.substring(end, part.start()).contains("p"))
                    && !lower.substring(Math.max(0, end - 1), part.start()).contains("t");
            if (!keeps(part, isoDate)) {
                return false;
            }
        }
        return true;
    }

    private boolean keeps(Matcher part, boolean isoDate) {
        if (part.group("years") != null) {
            return keepsMonths(number(part, "months"));
        }
        if (part.group("hours") != null) {
            if (fields == (MINUTE | SECOND) && part.group("seconds") == null && part.group("fraction") == null) {
                // COPY would take 1:30 for minutes and seconds, and a statement for hours and minutes.
                return false;
            }
            return keepsSeconds(times(number(part, "hours"), 3_600)
                    .add(times(number(part, "minutes"), 60))
                    .add(number(part, "seconds"))
                    .add(number(part, "fraction")));
        }
        BigDecimal number = number(part, "number");
        String unit = part.group("beforeTime") != null ? "d" : part.group("unit");
        if (unit.isEmpty() && fields < SECOND) {
            // COPY would give it the column's last unit, and a statement seconds.
            return number.signum() == 0;
        } else if (unit.startsWith("mon") || (isoDate && unit.startsWith("m"))) {
            return keepsMonths(number);
        } else if (unit.matches("y.*|dec.*|c.*|mil|mils|millen.*")) {
            return isWhole(times(number, 12)) && (!unit.startsWith("y") || keepsMonths(times(number, 12)));
        } else if (unit.startsWith("d") || unit.startsWith("w")) {
            return keepsDays(times(number, unit.startsWith("w") ? 7 : 1));
        } else if (unit.matches("ms.*|milli.*|u.*|micro.*")) {
            return keepsSeconds(number.movePointLeft(unit.matches("ms.*|milli.*") ? 3 : 6));
        }
        return keepsSeconds(times(number, unit.startsWith("h") ? 3_600 : unit.startsWith("m") ? 60 : 1));
    }

    private boolean keepsMonths(BigDecimal months) {
        return (fields & (MONTH | DAY | HOUR | MINUTE | SECOND)) == 0
                ? divides(12, months)
                : keepsDays(times(months.remainder(BigDecimal.ONE), 30));
    }

    private boolean keepsDays(BigDecimal days) {
        return fields < DAY ? days.signum() == 0 : keepsSeconds(times(days.remainder(BigDecimal.ONE), 86_400));
    }

    private boolean keepsSeconds(BigDecimal seconds) {
        if (fields >= SECOND) {
            return isWhole(seconds.movePointRight(places));
        }
        return fields < HOUR ? seconds.signum() == 0 : divides(fields >= MINUTE ? 60 : 3_600, seconds);
    }

    private static BigDecimal number(Matcher part, String group) {
        return part.group(group) == null ? BigDecimal.ZERO : new BigDecimal(part.group(group));
    }

    private static BigDecimal times(BigDecimal number, int factor) {
        return number.multiply(BigDecimal.valueOf(factor));
    }

    private static boolean isWhole(BigDecimal number) {
        return divides(1, number);
    }

    private static boolean divides(int unit, BigDecimal number) {
        return number.remainder(BigDecimal.valueOf(unit)).signum() == 0;
    }
}
