package dev.dataflow.value.internal;

import dev.dataflow.value.Names;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date as people write it, taken apart but not yet given a meaning.
 *
 * @param first the day, unless the form leaves the order open and the column turns out to put months first
 * @param second the month, likewise
 * @param time the text after the date, perhaps empty
 */
public record DateText(Form form, int first, int second, int year, String time) {
    private static final int MAX_LENGTH = 100;
    private static final String TIME = "(?:(?:T|,?\\h+)(\\d.*))?";
    private static final String NAME = "(\\p{L}{3,}+)\\.?";
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(\\d{4}|[-+]\\d{4,9})([-/.])(\\d\\d?)\\2(\\d\\d?)" + TIME);
    private static final Pattern COMPACT = Pattern.compile("([12]\\d{3})([01]\\d)([0-3]\\d)" + TIME);
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4}|\\d\\d)" + TIME);
    private static final int PADDED = "31/01/2024".length();
    private static final Pattern DAY_THEN_NAME =
            Pattern.compile("(\\d\\d?)\\.?[-/ ]?" + NAME + "[-/ ]?(\\d{4}|\\d\\d)" + TIME);
    private static final Pattern NAME_THEN_DAY = Pattern.compile(NAME + " (\\d\\d?),? (\\d{4})" + TIME);
    private static final Map<Locale, Map<String, Integer>> MONTHS = new ConcurrentHashMap<>();

    enum Form {
        /** The text itself says which is the day. */
        CLEAR,
        /** Such as 01/02/2024. */
        OPEN,
        /** Such as 01.02.2024, which is day first wherever it is the custom. */
        DOTTED,
        /** Such as 01/02/24, which shows neither the order nor the century. */
        SHORT_YEAR
    }

    /** Returns null if the text is no date. Months may be named in English or in the locale's language. */
    public static @Nullable DateText parse(String untrimmed, Locale locale) {
        String text = untrimmed.strip();
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        DateText padded = padded(text);
        if (padded != null) {
            return padded;
        }
        Matcher m = YEAR_LAST.matcher(text);
        if (m.matches()) {
            return of(m.group(2).equals(".") ? Form.DOTTED : Form.OPEN, m.group(1), number(m, 3), m.group(4), m);
        }
        if (m.usePattern(YEAR_FIRST).matches()) {
            return of(Form.CLEAR, m.group(4), number(m, 3), m.group(1), m);
        }
        if (m.usePattern(COMPACT).matches()) {
            return of(Form.CLEAR, m.group(3), number(m, 2), m.group(1), m);
        }
        if (m.usePattern(DAY_THEN_NAME).matches()) {
            return of(Form.CLEAR, m.group(1), month(m.group(2), locale), m.group(3), m);
        }
        if (m.usePattern(NAME_THEN_DAY).matches()) {
            return of(Form.CLEAR, m.group(2), month(m.group(1), locale), m.group(3), m);
        }
        return null;
    }

    /** The commonest local shape, such as 31/01/2024, which a pattern reads several times slower. */
    private static @Nullable DateText padded(String text) {
        if (text.length() != PADDED && !(text.length() > PADDED && text.charAt(PADDED) == ' ')) {
            return null;
        }
        char joint = text.charAt(2);
        int first = IsoDates.pair(text, 0);
        int second = IsoDates.pair(text, 3);
        int century = IsoDates.pair(text, 6);
        int year = IsoDates.pair(text, 8);
        if ((first | second | century | year) < 0 || joint != text.charAt(5) || "-/.".indexOf(joint) < 0) {
            return null;
        }
        return new DateText(
                joint == '.' ? Form.DOTTED : Form.OPEN, first, second, century * 100 + year, text.substring(PADDED));
    }

    private static @Nullable DateText of(Form form, String first, int second, String year, Matcher match) {
        String time = match.group(match.groupCount());
        return second < 0
                ? null
                : new DateText(
                        year.length() == 2 ? Form.SHORT_YEAR : form,
                        Integer.parseInt(first),
                        second,
                        Integer.parseInt(year),
                        time == null ? "" : time);
    }

    private static int number(Matcher match, int group) {
        return Integer.parseInt(match.group(group));
    }

    private static int month(String name, Locale locale) {
        return MONTHS.computeIfAbsent(locale, DateText::monthNames).getOrDefault(Names.key(name), -1);
    }

    private static Map<String, Integer> monthNames(Locale locale) {
        Map<String, Integer> names = new HashMap<>(Map.of("sept", Month.SEPTEMBER.getValue()));
        for (Locale language : List.of(Locale.ENGLISH, locale)) {
            for (Month month : Month.values()) {
                for (TextStyle style : List.of(TextStyle.FULL, TextStyle.FULL_STANDALONE, TextStyle.SHORT)) {
                    names.put(Names.key(month.getDisplayName(style, language).replace(".", "")), month.getValue());
                }
            }
        }
        return names;
    }

    boolean leavesOrderOpen() {
        return form == Form.OPEN || form == Form.DOTTED;
    }
}
