package dev.dataflow.value.internal;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A user's {@code dateFormat}, for reading and writing. One pattern serves all columns of a file, so what it has no
 * place for may follow it: a time of day, seconds, their fraction, and an offset.
 */
public final class DatePattern {
    /** The pattern, then with the rest of the time, then with the offset too. */
    private final List<DateTimeFormatter> forms;

    public DatePattern(String pattern, Locale locale) {
        DateTimeFormatterBuilder form =
                new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
        DateTimeFormatter bare = strict(form, locale);
        if (!pattern.replaceAll("'[^']*'", "").matches(".*[HhKk].*")) {
            form.appendLiteral(' ').append(DateTimeFormatter.ISO_LOCAL_TIME);
        } else if (pattern.endsWith(":mm")) {
            form.appendPattern(":ss").appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true);
        } else if (pattern.endsWith("ss")) {
            form.appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true);
        }
        this.forms = List.of(bare, strict(form, locale), strict(form.appendOffsetId(), locale));
    }

    private static DateTimeFormatter strict(DateTimeFormatterBuilder form, Locale locale) {
        return new DateTimeFormatterBuilder()
                .append(form.toFormatter(locale))
                // Strict resolving has no year without an era, and the lenient kind turns 31 April into 30.
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(locale)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** Null if the text has another shape, as an ISO column beside the pattern's has. */
    public @Nullable Temporal read(String text) {
        for (DateTimeFormatter form : forms) {
            ParsePosition position = new ParsePosition(0);
            if (form.parseUnresolved(text, position) == null) {
                return null;
            }
            if (position.getIndex() == text.length()) {
                return resolved(form.parse(text));
            }
        }
        return null;
    }

    private static Temporal resolved(TemporalAccessor parsed) {
        if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
            return parsed.isSupported(ChronoField.OFFSET_SECONDS)
                    ? ZonedDateTime.from(parsed)
                    : DateConverter.inZone(LocalDateTime.from(parsed), ZoneId.from(parsed));
        }
        if (parsed.isSupported(ChronoField.HOUR_OF_AMPM) && !parsed.isSupported(ChronoField.NANO_OF_DAY)) {
            throw new UnfitValueException(
                    "has an hour, but dateFormat does not say of which half of the day. Use HH in place of hh");
        }
        return parsed.isSupported(ChronoField.NANO_OF_DAY) ? LocalDateTime.from(parsed) : LocalDate.from(parsed);
    }

    /** @param exact whether the text is the pattern's alone */
    public record Written(String text, boolean exact) {}

    /** The shortest form that reads back as the value; null if none does, as for 1985 under {@code yy}. */
    public @Nullable Written write(Temporal value, Predicate<Temporal> isValue) {
        for (int i = 0; i < forms.size(); i++) {
            try {
                String text = forms.get(i).format(value);
                Temporal back = read(text);
                if (back != null && isValue.test(back)) {
                    return new Written(text, i == 0);
                }
            } catch (DateTimeException | UnfitValueException e) {
                // The form asks for what the value lacks, or its text cannot be read.
            }
        }
        return null;
    }
}
