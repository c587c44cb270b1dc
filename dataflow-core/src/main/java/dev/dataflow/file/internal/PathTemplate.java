package dev.dataflow.file.internal;

import dev.dataflow.UsageException;
import dev.dataflow.file.internal.split.NamePattern;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the placeholders of a target's name. */
public final class PathTemplate {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");
    private static final String SLOT = "slot:";
    private static final String COLUMN = "column:";

    private PathTemplate() {}

    /** Refuses a name with an unknown placeholder. */
    public static void check(String template) {
        String filled = fill(template, Instant.EPOCH.atZone(ZoneOffset.UTC));
        if (hasColumns(filled)) {
            NamePattern.of(filled);
        }
    }

    /** Whether the name stands for one file for each value of a column. */
    public static boolean hasColumns(String template) {
        return template.contains("{" + COLUMN);
    }

    /** Leaves those that stand for a column. */
    static String fill(String template, ZonedDateTime slot) {
        if (template.indexOf('{') < 0) {
            return template;
        }
        String token = token();
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(value(found.group(1), slot, token)));
    }

    static String token() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    private static String value(String placeholder, ZonedDateTime slot, String token) {
        if (placeholder.startsWith(COLUMN)) {
            return "{" + placeholder + "}";
        }
        if (placeholder.startsWith(SLOT)) {
            return format(slot, placeholder.substring(SLOT.length()));
        }
        return switch (placeholder) {
            case "date" -> format(slot, "yyyyMMdd");
            case "date_time" -> format(slot, "yyyyMMdd_HHmmss");
            case "timestamp" -> Long.toString(slot.toEpochSecond());
            case "unique_token" -> token;
            default ->
                throw new UsageException(("A path cannot hold {%s}. Use {date}, {date_time}, {timestamp},"
                                + " {unique_token}, {slot:pattern} or {column:NAME}.")
                        .formatted(placeholder));
        };
    }

    private static String format(ZonedDateTime slot, String pattern) {
        try {
            return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(slot);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new UsageException(
                    "{slot:%s} is no date pattern (%s). Write one such as {slot:yyyy-MM-dd}."
                            .formatted(pattern, e.getMessage()),
                    e);
        }
    }
}
