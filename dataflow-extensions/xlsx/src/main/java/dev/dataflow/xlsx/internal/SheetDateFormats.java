package dev.dataflow.xlsx.internal;

import dev.dataflow.UsageException;
import dev.dataflow.value.Values;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a sheet shows its dates, and its dates with a time. What a cell holds does not depend on it. */
record SheetDateFormats(String date, String dateTime, String withMillis) {
    private static final String TIME = " hh:mm:ss";
    private static final Pattern TOKEN = Pattern.compile("([a-zA-Z])\\1*|'[\\p{L} .,:/-]+'|.");

    /** @param pattern a {@link java.time.format.DateTimeFormatter} pattern, or null for ISO */
    static SheetDateFormats of(@Nullable String pattern) {
        String format = pattern == null
                ? "yyyy-mm-dd"
                : TOKEN.matcher(pattern)
                        .replaceAll(token -> Matcher.quoteReplacement(translate(token.group(), pattern)));
        return format.replaceAll("\\\\.", "").contains("h")
                ? new SheetDateFormats(format, format, format)
                : new SheetDateFormats(format, format + TIME, format + TIME + ".000");
    }

    private static String translate(String token, String pattern) {
        return switch (token) {
            case "d", "dd", "M", "MM", "MMM", "MMMM", "yy", "yyyy", "H", "HH", "h", "hh", "m", "mm", "s", "ss" ->
                token.toLowerCase(Locale.ROOT);
            case "y", "u", "uuuu" -> "yyyy";
            case "uu" -> "yy";
            case "E", "EE", "EEE" -> "ddd";
            case "EEEE" -> "dddd";
            case "S", "SS", "SSS" -> "0".repeat(token.length());
            case "a" -> "AM/PM";
            case " ", ":", ".", "-" -> token;
            default -> {
                if (!token.matches("'.+'|[,/]|[\\p{L}&&[^a-zA-Z]]")) {
                    throw new UsageException(
                            "The option dateFormat is %s, but a sheet cannot show %s. Use the letters d, M, y, E, H, h, m, s, S and a."
                                    .formatted(Values.quote(pattern), Values.quote(token)));
                }
                // A bare slash would stand for the reader's own separator.
                yield token.replace("'", "").replaceAll("(.)", "\\\\$1");
            }
        };
    }
}
