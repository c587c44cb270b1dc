package dev.dataflow.file.internal;

import dev.dataflow.UsageException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Validates the options for reading and writing files, and names the one that is wrong. */
public final class OptionChecks {
    private static final String NO_QUOTE = "none";

    private OptionChecks() {}

    public static Charset charset(@Nullable String name) {
        try {
            return name == null ? StandardCharsets.UTF_8 : Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw wrong("encoding", name, "a name such as UTF-8, windows-1252 or UTF-16LE");
        }
    }

    public static void writable(Charset charset, boolean bom) {
        if (!charset.canEncode() || (bom && !charset.newEncoder().canEncode('\ufeff'))) {
            throw wrong("encoding", charset, bom ? "a Unicode encoding, or leave out bom" : "one that can be written");
        }
    }

    /** For writing, which needs one character for each. */
    public static @Nullable String delimiter(@Nullable String given, String quote) {
        character(quote, "quote");
        String delimiter = delimiterToRead(given, quote);
        character(delimiter, "delimiter");
        return delimiter;
    }

    public static @Nullable String delimiterToRead(@Nullable String given, String quote) {
        String delimiter = "tab".equalsIgnoreCase(given) || "\\t".equals(given) ? "\t" : given;
        if (delimiter != null && !delimiter.matches("[\\x00-\\uffff&&[^\r\n]]{1,100}")) {
            throw wrong("delimiter", delimiter, "up to 100 characters other than a line end");
        }
        if (delimiter != null && !quote.equals(NO_QUOTE) && delimiter.contains(quote)) {
            throw wrong("delimiter", delimiter, "another character than the quote");
        }
        return delimiter;
    }

    public static @Nullable String quoteToRead(@Nullable String given) {
        if (NO_QUOTE.equalsIgnoreCase(given)) {
            return NO_QUOTE;
        }
        if (given != null && !isCharacter(given)) {
            throw wrong("quote", given, "one character other than a line end, or none");
        }
        return given;
    }

    public static void escapeToRead(@Nullable String escape, @Nullable String delimiter) {
        character(escape, "escape");
        if (escape != null && delimiter != null && delimiter.contains(escape)) {
            throw wrong("escape", escape, "a character that is not in the delimiter");
        }
    }

    private static boolean isCharacter(String value) {
        return value.length() == 1 && !value.equals("\r") && !value.equals("\n");
    }

    public static void character(@Nullable String value, String option) {
        if (value != null && !isCharacter(value)) {
            throw wrong(option, value, "one character other than a line end");
        }
    }

    public static void notEmpty(String value, String option) {
        if (value.isEmpty()) {
            throw wrong(option, value, "at least one character");
        }
    }

    public static void atLeast(int least, @Nullable Integer value, String option) {
        if (value != null && value < least) {
            throw wrong(option, value, least + " or more");
        }
    }

    public static @Nullable List<String> headers(@Nullable List<String> names) {
        if (names != null && (names.isEmpty() || new HashSet<>(names).size() < names.size())) {
            throw wrong("headers", names, "at least one name, and each name once");
        }
        return names == null ? null : List.copyOf(names);
    }

    public static @Nullable Locale locale(@Nullable String tag) {
        if (tag == null) {
            return null;
        }
        // An unknown language would quietly get the root locale's decimal point.
        Locale locale = Locale.forLanguageTag(tag.replace('_', '-'));
        if (!List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
            throw wrong("locale", tag, "a language tag such as en-US, en-GB or de-DE");
        }
        return locale;
    }

    public static @Nullable ZoneId zone(@Nullable String name) {
        try {
            return name == null ? null : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw wrong("zone", name, "a name such as Europe/Berlin or UTC, or an offset such as +01:00");
        }
    }

    public static void dateFormat(@Nullable String pattern) {
        if (pattern == null) {
            return;
        }
        String letters = pattern.replaceAll("'[^']*'", "");
        try {
            var unused = DateTimeFormatter.ofPattern(pattern);
        } catch (IllegalArgumentException e) {
            letters = "";
        }
        if (!letters.matches("(?=.*[yu])(?=.*D|.*d.*[ML]|.*[ML].*d).*")) {
            throw wrong(
                    "dateFormat",
                    pattern,
                    "a pattern with d for the day, M for the month and y for the year, such as dd/MM/yyyy");
        }
    }

    private static UsageException wrong(String option, @Nullable Object value, String wanted) {
        return new UsageException("The option %s cannot be '%s'. Give %s.".formatted(option, value, wanted));
    }

    /** The options that a factory was given as its optional last argument. */
    public static <O> O single(O[] given, Supplier<O> defaults) {
        if (given.length > 1) {
            throw new IllegalArgumentException("Give at most one set of options, and change it with its with methods.");
        }
        return given.length == 0 ? defaults.get() : given[0];
    }

    public static Map<String, String> adding(@Nullable Map<String, String> options, String name, String value) {
        Map<String, String> all = new TreeMap<>(options == null ? Map.of() : options);
        all.put(name, value);
        return all;
    }
}
