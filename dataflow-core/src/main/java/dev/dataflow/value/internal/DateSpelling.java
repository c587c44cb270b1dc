package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.FormatStyle;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * How a column spells its dates.
 *
 * @param pattern the user's pattern, or empty
 */
public record DateSpelling(Order order, Locale locale, String pattern) {
    private static final int MONTHS = 12;
    public static final String UNSHOWN = new DateSpelling(Order.UNKNOWN, Locale.ENGLISH, "").encode();

    public enum Order {
        DAY_FIRST,
        MONTH_FIRST,
        UNKNOWN
    }

    public static DateSpelling of(SourceColumn column) {
        RunContext context = column.context();
        // Text from a step is read by the locale and the dateFormat that a reader was given, if one was.
        boolean stated = context != null && column.isDetached() && isSettled(SourceColumn.ANY, context);
        SourceColumn deciding = stated ? SourceColumn.of(SourceColumn.ANY, null, context, null) : column;
        if (context != null) {
            ColumnZone.noteRule(context, isSettled(deciding.name(), context));
        }
        String[] parts = deciding.settle("date", () -> decide(deciding).encode(), UNSHOWN, UNSHOWN)
                .split(" ", 3);
        return new DateSpelling(Order.valueOf(parts[0]), Locale.forLanguageTag(parts[1]), parts[2]);
    }

    private static boolean isSettled(String column, RunContext context) {
        return context.settled(SourceColumn.spellingOf("date", column)).isPresent();
    }

    private String encode() {
        return String.join(" ", order.name(), locale.toLanguageTag(), pattern);
    }

    private static DateSpelling decide(SourceColumn column) {
        Locale locale = Objects.requireNonNullElse(column.locale(), Locale.ENGLISH);
        String pattern = Objects.requireNonNullElse(column.dateFormat(), "");
        Order stated = orderOf(pattern);
        if (stated == Order.UNKNOWN && column.locale() != null) {
            stated = orderOf(DateTimeFormatterBuilder.getLocalizedDateTimePattern(
                    FormatStyle.SHORT, null, IsoChronology.INSTANCE, locale));
        }
        // ISO dates show nothing, and passing them over spares a short run the cost of the patterns.
        List<String> samples = column.samples();
        samples.removeIf(IsoDates::beginsLikeOne);
        if (pattern.isEmpty()) {
            refuseShortYears(column, samples, locale);
        }
        boolean open = stated == Order.UNKNOWN && pattern.isEmpty();
        return new DateSpelling(open ? shownBy(column, samples, locale) : stated, locale, pattern);
    }

    private static Order orderOf(String pattern) {
        String letters = pattern.isEmpty() ? "" : pattern.replaceAll("'[^']*'|[^dMyu]", "");
        if (letters.startsWith("d")) {
            return Order.DAY_FIRST;
        }
        return letters.startsWith("M") ? Order.MONTH_FIRST : Order.UNKNOWN;
    }

    private static void refuseShortYears(SourceColumn column, List<String> samples, Locale locale) {
        for (String sample : samples) {
            DateText date = DateText.parse(sample, locale);
            if (date != null && date.form() != DateText.Form.SHORT_YEAR) {
                return;
            }
        }
        for (String sample : samples) {
            if (DateText.parse(sample, locale) != null) {
                throw new DataflowException(("Column '%s' holds %s, whose year has only two digits. Set the option"
                                + " dateFormat, such as d/M/yy, M/d/yy or d-MMM-yy; yy reads 2000 to 2099.")
                        .formatted(column.title(), Values.quote(sample)));
            }
        }
    }

    private static Order shownBy(SourceColumn column, List<String> samples, Locale locale) {
        int dayFirst = 0;
        int monthFirst = 0;
        int doubtful = 0;
        String doubt = null;
        for (String sample : samples) {
            DateText date = DateText.parse(sample, locale);
            if (date == null || !date.leavesOrderOpen() || date.first() == date.second()) {
                continue;
            }
            boolean asDayFirst = exists(date.year(), date.second(), date.first());
            boolean asMonthFirst = exists(date.year(), date.first(), date.second());
            if (asDayFirst && !asMonthFirst) {
                dayFirst++;
            } else if (asMonthFirst && !asDayFirst) {
                monthFirst++;
            } else if (asDayFirst && date.form() == DateText.Form.OPEN) {
                doubt = doubtful++ == 0 ? sample : doubt;
            }
        }
        // A stray date the other way round is a bad row. Many of them mean that no date in the column can be trusted.
        if (doubt != null && Math.max(dayFirst, monthFirst) <= Math.min(dayFirst, monthFirst) * 2) {
            throw new DataflowException(("Column '%s' holds %s, and the first rows do not show whether the day or the"
                            + " month comes first. Set the option dateFormat (such as dd/MM/yyyy or MM/dd/yyyy) or"
                            + " locale.")
                    .formatted(column.title(), Values.quote(doubt)));
        }
        if (dayFirst == monthFirst) {
            return Order.UNKNOWN;
        }
        int inFavour = Math.max(dayFirst, monthFirst);
        if (doubt != null && SourceColumn.isThin(inFavour, Math.min(dayFirst, monthFirst), doubtful)) {
            column.guessed(
                    doubt,
                    dayFirst > monthFirst ? "with the day first" : "with the month first",
                    "which only %d of the first %d dates show".formatted(inFavour, samples.size()),
                    "dateFormat or locale");
        }
        return dayFirst > monthFirst ? Order.DAY_FIRST : Order.MONTH_FIRST;
    }

    private static boolean exists(int year, int month, int day) {
        return month >= 1 && month <= MONTHS && YearMonth.of(year, month).isValidDay(day);
    }

    LocalDate date(DateText text) {
        if (text.form() == DateText.Form.SHORT_YEAR) {
            throw new UnfitValueException("has a year of only two digits. Correct it, or set the option dateFormat");
        }
        boolean monthFirst = text.leavesOrderOpen() && isMonthFirst(text);
        int month = monthFirst ? text.first() : text.second();
        int day = monthFirst ? text.second() : text.first();
        if (exists(text.year(), month, day)) {
            return LocalDate.of(text.year(), month, day);
        }
        if (text.leavesOrderOpen() && exists(text.year(), /* month= */ day, /* day= */ month)) {
            throw new UnfitValueException("does not fit the column's other dates, which are read with the %s first"
                    .formatted(monthFirst ? "month" : "day"));
        }
        throw new UnfitValueException("is not a day of the calendar");
    }

    private boolean isMonthFirst(DateText text) {
        if (order != Order.UNKNOWN) {
            return order == Order.MONTH_FIRST;
        }
        boolean either = text.first() <= MONTHS && text.second() <= MONTHS && text.first() != text.second();
        if (either && text.form() == DateText.Form.OPEN) {
            throw new UnfitValueException("could have the day or the month first. Set the option dateFormat or locale");
        }
        return text.second() > MONTHS;
    }
}
