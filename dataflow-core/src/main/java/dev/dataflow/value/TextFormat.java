package dev.dataflow.value;

import dev.dataflow.RejectedItemException;
import dev.dataflow.value.internal.DateConverter;
import dev.dataflow.value.internal.DatePattern;
import dev.dataflow.value.internal.DurationConverter;
import dev.dataflow.value.internal.IsoDates;
import dev.dataflow.value.internal.NumberSpelling;
import dev.dataflow.value.internal.NumberText;
import dev.dataflow.value.internal.UnfitValueException;
import dev.dataflow.value.internal.ValueFormatter;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spells the values of one file by its {@code locale}, {@code dateFormat} and {@code zone}, so that a reader with the
 * same options gets them back. For one thread at a time.
 */
public final class TextFormat {
    private static final int MOST_NOTICES = 10;
    private static final int TEXTS_LOOKED_AT = 10_000;

    private final String listSeparator;
    private final boolean decimalComma;
    private final @Nullable DatePattern pattern;
    private final @Nullable ZoneId zone;
    private final Map<String, String> notices = new LinkedHashMap<>();
    private int textsToLookAt;

    public TextFormat(
            @Nullable Locale locale, @Nullable String dateFormat, @Nullable ZoneId zone, String listSeparator) {
        this.listSeparator = listSeparator;
        this.decimalComma = locale != null && NumberSpelling.of(locale) == NumberSpelling.COMMA;
        this.pattern = dateFormat == null
                ? null
                : new DatePattern(dateFormat, Objects.requireNonNullElse(locale, Locale.ENGLISH));
        this.zone = zone;
        this.textsToLookAt = decimalComma || pattern != null || zone != null ? TEXTS_LOOKED_AT : 0;
    }

    /** Whether numbers and local dates are spelled as {@link Values#text} does. */
    public boolean isPlain() {
        return !decimalComma && pattern == null;
    }

    /** The value as a cell of a file that a spreadsheet may open. */
    public String cell(Object value, String column) {
        if (value instanceof String text) {
            if (textsToLookAt > 0) {
                lookAt(text, column, decimalComma);
            }
            return text;
        } else if (value instanceof Boolean flag) {
            return flag.toString();
        } else if (value instanceof Number) {
            String text = Values.text(value);
            return decimalComma ? text.replace('.', ',') : text;
        } else if (value instanceof Temporal) {
            return string(value, column);
        } else if (value instanceof Duration duration) {
            return DurationConverter.clock(duration);
        } else if (value instanceof Optional<?> optional) {
            return optional.map(present -> cell(present, column)).orElse("");
        }
        List<@Nullable Object> elements = ValueFormatter.elements(value);
        return elements == null
                ? string(value, column)
                : ValueFormatter.join(elements, listSeparator, element -> cell(element, column));
    }

    /** A single value as a string of a format that has numbers of its own. */
    public String string(Object value, String column) {
        if (value instanceof String text) {
            if (textsToLookAt > 0) {
                lookAt(text, column, /* numbersToo= */ false);
            }
            return text;
        }
        Object time = pattern == null && zone == null ? null : DateConverter.modern(value);
        try {
            if (time instanceof LocalDate date) {
                return date(date.atStartOfDay(), date, column);
            } else if (time instanceof LocalDateTime local) {
                return date(local, local, column);
            } else if (time instanceof Instant || time instanceof OffsetDateTime || time instanceof ZonedDateTime) {
                ZonedDateTime own = time instanceof Instant instant
                        ? instant.atZone(ZoneOffset.UTC)
                        : ZonedDateTime.from((Temporal) time);
                ZonedDateTime there = zone == null ? own : own.withZoneSameInstant(zone);
                return date(there, there.toOffsetDateTime(), column);
            }
        } catch (DateTimeException e) {
            // The ends of time, which stand for infinity, lie in no zone.
        }
        return Values.text(value, listSeparator);
    }

    private String date(Temporal whole, Temporal iso, String column) {
        if (pattern == null) {
            return Values.text(iso);
        }
        DatePattern.Written written = pattern.write(whole, back -> readsAs(back, whole));
        String text = written == null ? Values.text(iso) : written.text();
        if (written == null && isMisread(pattern, text, whole)) {
            throw new RejectedItemException(
                    "Column '%s': %s would be read back as another date. Give a dateFormat that can hold it."
                            .formatted(column, Values.quote(iso)));
        }
        if (written == null || !written.exact()) {
            notice(
                    "dateFormat:" + column,
                    () ->
                            "Column '%s' has values that do not fit dateFormat, so they were written in full, such as %s.%s"
                                    .formatted(
                                            column,
                                            Values.quote(text),
                                            zone == null && whole instanceof ZonedDateTime
                                                    ? " Set the option zone to leave out the offset."
                                                    : ""));
        }
        return text;
    }

    /** A pattern such as {@code yyyy-dd-MM} takes ISO's form for its own. */
    private boolean isMisread(DatePattern stated, String iso, Temporal value) {
        try {
            Temporal back = stated.read(iso);
            return back != null && !readsAs(back, value);
        } catch (DateTimeException | UnfitValueException e) {
            return true;
        }
    }

    private boolean readsAs(Temporal back, Temporal value) {
        Temporal read = back instanceof LocalDate date ? date.atStartOfDay() : back;
        if (!(value instanceof ZonedDateTime instant)) {
            return read.equals(value);
        }
        if (read instanceof LocalDateTime local) {
            return zone != null && local.atZone(zone).isEqual(instant);
        }
        return ZonedDateTime.from(read).isEqual(instant);
    }

    /** Text stays as it is, since 1.10 may be a version. Whoever set an option for its sake must hear of that. */
    private void lookAt(String text, String column, boolean numbersToo) {
        textsToLookAt--;
        NumberText numeral = NumberText.parse(text);
        boolean passedOver = numeral == null ? isOtherDate(text) : numbersToo && numeral.mark() == '.';
        if (passedOver) {
            notice(
                    "text:" + column,
                    () -> ("Column '%s' holds text such as %s, which was written as it is: locale, dateFormat and zone"
                                    + " apply to numbers and dates only. Set the reader's option locale to have it read as one.")
                            .formatted(column, Values.quote(text)));
        }
    }

    private boolean isOtherDate(String text) {
        try {
            if (pattern != null) {
                return Values.isDate(text) && pattern.read(text) == null;
            }
            return zone != null && IsoDates.parse(text) instanceof OffsetDateTime;
        } catch (DateTimeException | UnfitValueException e) {
            return false;
        }
    }

    private void notice(String topic, Supplier<String> text) {
        if (notices.size() < MOST_NOTICES && !notices.containsKey(topic)) {
            notices.put(topic, text.get());
        }
    }

    /** Where the options could not be followed, by topic. */
    public Map<String, String> notices() {
        return notices;
    }
}
