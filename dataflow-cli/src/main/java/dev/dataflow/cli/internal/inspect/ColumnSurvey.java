package dev.dataflow.cli.internal.inspect;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import dev.dataflow.value.internal.Converters;
import dev.dataflow.value.internal.DatePattern;
import dev.dataflow.value.internal.NumberText;
import dev.dataflow.value.internal.SourceColumn;
import dev.dataflow.value.internal.UnfitValueException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one column's values have in common. A value counts as typed only if the converter that a load would use takes it, and if nothing of it
 * would be lost: a converter also reads {@code 007}, {@code +49} and {@code 5 €}, which stay text here.
 */
final class ColumnSurvey {
    /** The most that MariaDB and MySQL hold. */
    private static final int MOST_DIGITS = 65;

    private static final int MOST_DECIMALS = 30;
    private static final int FIRST_YEAR = 1000;
    private static final int LAST_YEAR = 9999;
    private static final int LONGEST_TYPED = 100;
    private static final int NANOS_PER_MICRO = 1_000;

    private static final Pattern NUMBER =
            Pattern.compile("-?(?!0\\d)[\\d.,]*\\d([eE][-+]\\d{1,3})?|-?[1-9][\\d'’\\h]*[.,]\\d+");
    /** Unless a locale is given, such digits are as likely a telephone number. */
    private static final Pattern SPACED_NUMBER = Pattern.compile("-?[1-9][\\d.,'’\\h]*\\d");

    private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern TIME = Pattern.compile("(?i)\\d\\d?:\\d\\d[\\d:.,]*\\h?([ap]m)?");
    private static final Pattern OFFSET = Pattern.compile("(?i)\\d:\\d\\d.*(Z|UTC|GMT|[-+]\\d)");

    private static final ValueKind[] KINDS = ValueKind.values();

    private final String title;
    private final @Nullable DatePattern pattern;
    private final ReadOptions options;
    private final Map<Class<?>, Converter<?>> converters = new HashMap<>();
    private Header.@Nullable TextSource source;
    private @Nullable ValueKind kind;
    private long values;
    private long blanks;
    private int longest;
    private int wholeDigits;
    private int scale;
    private boolean hasOffsets;
    /** The decimal marks that values such as 12.5 have shown. */
    private final Set<Character> marks = new HashSet<>();
    /** A value such as 1.234, and one such as 192.168.100.200. */
    private @Nullable String doubtful;

    private @Nullable String dotted;
    private @Nullable String doubt;
    /** Names the first value that did not fit those before it. */
    private @Nullable String spoiler;

    ColumnSurvey(String title, ReadOptions options) {
        this.title = title;
        this.options = options;
        Locale locale = Objects.requireNonNullElse(options.textSource(List.of()).locale(), Locale.ENGLISH);
        this.pattern = options.dateFormat() == null ? null : new DatePattern(options.dateFormat(), locale);
    }

    /** Each file of a glob has its own spellings. */
    @SuppressWarnings("ReferenceEquality")
    void readFrom(Header.@Nullable TextSource next) {
        if (next != source) {
            source = next;
            converters.clear();
        }
    }

    void add(Object value) {
        String text = Values.text(value);
        longest = Math.max(longest, text.length());
        if (value instanceof String && text.isBlank()) {
            blanks++;
            return;
        }
        values++;
        if (kind != ValueKind.TEXT) {
            ValueKind own = kindOf(value);
            ValueKind both = kind == null ? own : kind.and(own);
            if (kind != null && both == ValueKind.TEXT) {
                spoiler = "Column '%s' holds %s after values of the type %s.%s"
                        .formatted(
                                title,
                                Values.quote(value),
                                kind.javaType.getSimpleName(),
                                text.chars().anyMatch(Character::isDigit)
                                        ? ""
                                        : " If that stands for no value, name it in the option nulls.");
            }
            kind = both;
        } else if (doubt != null && !Values.isNumber(text) && !Values.isDate(text)) {
            // No option would make this column anything but text.
            doubt = null;
        }
    }

    private ValueKind kindOf(Object value) {
        try {
            return value instanceof String text ? ofText(text) : ofTyped(value);
        } catch (RejectedItemException unfit) {
            doubt = kind == null ? null : unfit.getMessage();
        } catch (DataflowException ambiguous) {
            doubt = ambiguous.getMessage();
        }
        return ValueKind.TEXT;
    }

    private ValueKind ofText(String text) {
        if (text.length() > LONGEST_TYPED) {
            return ValueKind.TEXT;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return ValueKind.BOOLEAN;
        }
        if (fitsDateFormat(text)) {
            return ofDate(text);
        }
        if (NUMBER.matcher(text).matches()
                || (options.locale() != null && SPACED_NUMBER.matcher(text).matches())) {
            NumberText numeral = NumberText.parse(text);
            if (numeral != null) {
                return ofNumber(text, numeral);
            }
        }
        if (TIME.matcher(text).matches()) {
            return ofTyped(convert(LocalTime.class, text));
        }
        if (UUID.matcher(text).matches()) {
            return ValueKind.UUID;
        }
        return !Values.isNumber(text) && Values.isDate(text) ? ofDate(text) : ValueKind.TEXT;
    }

    private boolean fitsDateFormat(String text) {
        try {
            return pattern != null && pattern.read(text) != null;
        } catch (DateTimeException | UnfitValueException noSuchDay) {
            return false;
        }
    }

    private ValueKind ofNumber(String text, NumberText numeral) {
        if (numeral.doubtful()) {
            doubtful = text;
        } else if (text.indexOf(numeral.mark()) >= 0 || numeral.mark() == '.') {
            marks.add(numeral.mark());
        } else if (numeral.mark() == ',') {
            dotted = text;
        }
        BigDecimal number = numeral.mark() == 0
                ? new BigDecimal(numeral.digits() + numeral.exponent())
                : convert(BigDecimal.class, text);
        // No number keeps the sign of a zero, though -0.00 is what rounding leaves of an amount.
        return text.equals("-0") ? ValueKind.TEXT : ofNumber(number);
    }

    private ValueKind ofNumber(BigDecimal number) {
        long digits = (long) number.precision() - number.scale();
        if (digits > MOST_DIGITS || number.scale() > MOST_DECIMALS) {
            return ValueKind.TEXT;
        }
        wholeDigits = Math.max(wholeDigits, (int) digits);
        scale = Math.max(scale, number.scale());
        int bits = number.scale() > 0 ? Long.SIZE : number.toBigInteger().bitLength();
        if (precision() > MOST_DIGITS) {
            return ValueKind.TEXT;
        }
        return bits < Integer.SIZE ? ValueKind.INTEGER : bits < Long.SIZE ? ValueKind.LONG : ValueKind.DECIMAL;
    }

    private ValueKind ofDate(String text) {
        if (OFFSET.matcher(text).find()) {
            return ofTyped(convert(OffsetDateTime.class, text));
        }
        LocalDateTime time = convert(LocalDateTime.class, text);
        return ofTyped(
                text.indexOf(':') < 0 && time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : time);
    }

    private ValueKind ofTyped(Object value) {
        if (value instanceof Temporal time && !fitsDatabases(time)) {
            return ValueKind.TEXT;
        }
        if (value instanceof Number) {
            return ofNumber(convert(BigDecimal.class, value));
        }
        hasOffsets |= value instanceof OffsetDateTime time && !time.getOffset().equals(ZoneOffset.UTC);
        for (ValueKind each : KINDS) {
            if (each.javaType.isInstance(value)) {
                return each;
            }
        }
        return ValueKind.TEXT;
    }

    private static boolean fitsDatabases(Temporal time) {
        return (!time.isSupported(ChronoField.YEAR)
                        || (time.get(ChronoField.YEAR) >= FIRST_YEAR && time.get(ChronoField.YEAR) <= LAST_YEAR))
                && (!time.isSupported(ChronoField.NANO_OF_SECOND)
                        || time.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO == 0);
    }

    /** Outside the run, which would report the guesses of converters that were only tried. */
    private <T> T convert(Class<T> type, Object value) {
        Converter<?> converter = converters.computeIfAbsent(
                type, any -> Converters.of(type, SourceColumn.of(title, source, null, null)));
        return type.cast(Objects.requireNonNull(converter.convert(value)));
    }

    /** The decimal marks that this column's numbers leave no doubt about. */
    Set<Character> marks() {
        return kind != null && kind.isNumber() ? marks : Set.of();
    }

    /** @param fileMarks those of all the columns */
    InspectedColumn result(String name, long rows, Set<Character> fileMarks) {
        ValueKind found = kind == null ? ValueKind.TEXT : kind;
        String open = options.locale() != null || !found.isNumber() || !marks.isEmpty()
                ? null
                : dotted != null ? dotted : fileMarks.size() == 1 ? null : doubtful;
        String reason = open == null
                ? (doubt != null ? doubt : spoiler)
                : "Column '%s' holds %s, and nothing shows what its marks mean. If it is a number, set the option locale, such as en-US or de-DE."
                        .formatted(title, Values.quote(open));
        // Digits beyond a long, without a fraction, are an identifier.
        if (open != null || (found == ValueKind.DECIMAL && scale == 0)) {
            found = ValueKind.TEXT;
        }
        boolean nullable = values == 0 || values + (found == ValueKind.TEXT ? blanks : 0) < rows;
        return new InspectedColumn(title, name, found, nullable, longest, precision(), scale, hasOffsets, reason);
    }

    private int precision() {
        return Math.max(1, wholeDigits) + scale;
    }
}
