package dev.dataflow.internal;

import dev.dataflow.DataflowException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The time in a watermark, and the way to spell another alike: the source compares it, perhaps as text.
 *
 * @param offset null for a local time or a date
 * @param unit the step between two times that this spelling can hold
 */
public record WatermarkTime(
        LocalDateTime local, @Nullable ZoneOffset offset, Duration unit, Function<LocalDateTime, String> spelling) {
    private static final String TIME_OF_DAY =
            "(?:[T ]?(?<H>\\d\\d):?(?<m>\\d\\d)(?::?(?<s>\\d\\d)(?:[.,](?<f>\\d{1,9}))?)?"
                    + " ?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?)?";
    private static final List<Pattern> CALENDARS = List.of(
            Pattern.compile("(?<y>\\d{4})([-/.]?)(?<M>\\d\\d)\\2(?<d>\\d\\d)" + TIME_OF_DAY),
            Pattern.compile("(?<d>\\d\\d)\\.(?<M>\\d\\d)\\.(?<y>\\d{4})" + TIME_OF_DAY));
    private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");
    private static final Pattern EPOCH = Pattern.compile("[1-9]\\d{8,18}(\\.\\d{1,9})?");

    /** @param evenNumbers whether digits alone may be a time: 20300131, or seconds since 1970 or their fractions */
    public static Optional<WatermarkTime> parse(String text, boolean evenNumbers) {
        if (!evenNumbers && NUMBER.matcher(text).matches()) {
            return Optional.empty();
        }
        if (isHttpDate(text)) {
            return ofHttpDate(text);
        }
        return CALENDARS.stream()
                .map(calendar -> calendar.matcher(text))
                .filter(Matcher::matches)
                .findFirst()
                .flatMap(WatermarkTime::ofCalendar)
                .or(() ->
                        EPOCH.matcher(text).matches() ? Optional.of(ofEpoch(new BigDecimal(text))) : Optional.empty());
    }

    /** @throws DataflowException if the text is no time */
    public static WatermarkTime of(String text) {
        return parse(text, true)
                .orElseThrow(() -> new DataflowException(
                        ("The watermark '%s' is no time such as 2030-01-31T00:00:00Z, so no overlap can move it back."
                                        + " Remove the overlap, or correct the watermark with state:set.")
                                .formatted(text)));
    }

    /** As {@code Fri, 01 Jan 2072 10:30:00 GMT}, which does not sort as text. */
    private static boolean isHttpDate(String text) {
        return text.startsWith(", ", 3);
    }

    private static Optional<WatermarkTime> ofHttpDate(String text) {
        try {
            OffsetDateTime time = OffsetDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME);
            DateTimeFormatter form = DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss", Locale.ENGLISH);
            String zone = text.substring(text.lastIndexOf(' '));
            return Optional.of(new WatermarkTime(
                    time.toLocalDateTime(),
                    time.getOffset(),
                    Duration.ofSeconds(1),
                    other -> form.format(other) + zone));
        } catch (DateTimeException other) {
            return Optional.empty();
        }
    }

    private static WatermarkTime ofEpoch(BigDecimal number) {
        // Seconds have up to 11 digits, milliseconds up to 14, and so on.
        int toNanos = 9 - (number.precision() - number.scale() - 9) / 3 * 3;
        BigDecimal[] parts = number.movePointRight(toNanos).divideAndRemainder(BigDecimal.TEN.pow(9));
        return new WatermarkTime(
                LocalDateTime.ofEpochSecond(parts[0].longValue(), parts[1].intValue(), ZoneOffset.UTC),
                ZoneOffset.UTC,
                Duration.ofNanos(number.ulp().movePointRight(toNanos).longValue()),
                time -> BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC), -9)
                        .add(BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND)))
                        .movePointLeft(toNanos)
                        .setScale(number.scale(), RoundingMode.FLOOR)
                        .toPlainString());
    }

    private static Optional<WatermarkTime> ofCalendar(Matcher text) {
        int[] n = Stream.of("y", "M", "d", "H", "m", "s")
                .map(text::group)
                .mapToInt(digits -> digits == null ? 0 : Integer.parseInt(digits))
                .toArray();
        String fraction = text.group("f");
        String zone = text.group("zone");
        int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
        Duration unit = fraction != null
                ? Duration.ofNanos((long) Math.pow(10, 9 - fraction.length()))
                : Duration.ofSeconds(text.group("s") != null ? 1 : text.group("m") != null ? 60 : 86_400);
        try {
            return Optional.of(new WatermarkTime(
                    LocalDateTime.of(n[0], n[1], n[2], n[3], n[4], n[5], nanos),
                    zone == null ? null : ZoneOffset.of(zone.replaceFirst("UTC|GMT", "Z")),
                    unit,
                    time -> respell(text, time)));
        } catch (DateTimeException noSuchDay) {
            return Optional.empty();
        }
    }

    private static String respell(Matcher model, LocalDateTime time) {
        String[] fields = String.format(Locale.ROOT, "%1$tY %1$tm %1$td %1$tH %1$tM %1$tS %1$tN", time)
                .split(" ", -1);
        List<String> groups = List.of("y", "M", "d", "H", "m", "s", "f");
        StringBuilder text = new StringBuilder(model.group());
        for (int i = 0; i < fields.length; i++) {
            int start = model.start(groups.get(i));
            int end = model.end(groups.get(i));
            if (start >= 0) {
                text.replace(start, end, fields[i].substring(0, end - start));
            }
        }
        return text.toString();
    }

    /** @param assumed the offset of a time that has none */
    public Instant instant(ZoneOffset assumed) {
        return local.toInstant(offset == null ? assumed : offset);
    }

    /** Another time in this spelling, rounded down to its unit. */
    public String spell(Instant time, ZoneOffset assumed) {
        return spelling.apply(LocalDateTime.ofInstant(time, offset == null ? assumed : offset));
    }

    /** An earlier time in this spelling, rounded down to its unit. */
    public String minus(Duration overlap) {
        return spelling.apply(local.minus(overlap));
    }
}
