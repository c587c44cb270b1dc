package dev.dataflow.value;

import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.value.internal.Converters;
import dev.dataflow.value.internal.DateText;
import dev.dataflow.value.internal.NumberText;
import dev.dataflow.value.internal.SourceColumn;
import dev.dataflow.value.internal.ValueFormatter;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The one place where a value gets a type, and where a typed value becomes text. No value is bent on the way: one that
 * would overflow, or lose its fraction, its time of day or its offset, rejects its item.
 */
public final class Values {
    /** What stands between the elements of a list in text, unless a writer is told otherwise. */
    public static final String LIST_SEPARATOR = "|";

    private static final int MAX_QUOTED = 80;

    private Values() {}

    /**
     * A converter for one column. How the column spells numbers or dates is settled here, from the header's {@link
     * Header.TextSource}, and kept with the job; so make it once for each header, before anything is written.
     *
     * @param type the wanted type; a primitive stands for its wrapper
     * @throws dev.dataflow.DataflowException if the type is not {@link #supports supported}, or the column's spelling
     *     is ambiguous
     */
    public static <T> Converter<T> converter(Class<T> type, Header header, int column, RunContext context) {
        return typed(converter((Type) type, header, column, context));
    }

    /**
     * As {@link #converter(Class, Header, int, RunContext)}, for a writer that has an option {@code zone}.
     *
     * @param zone the zone of times without an offset, unless the column's source has a zone of its own
     * @throws dev.dataflow.DataflowException also if the first rows show that a zone is needed, and none is given
     */
    public static <T> Converter<T> converter(
            Class<T> type, Header header, int column, RunContext context, @Nullable ZoneId zone) {
        SourceColumn typed = column(header, column, context, zone);
        Converter<Object> converter = Converters.of(type, typed);
        // A step may replace what the first rows hold.
        if (context.header().isPresent()) {
            Converters.requireZone(type, typed, converter);
        }
        return typed(converter);
    }

    /** As {@link #converter(Class, Header, int, RunContext)}, for a generic type such as {@code List<Integer>}. */
    public static Converter<Object> converter(Type type, Header header, int column, RunContext context) {
        return Converters.of(type, column(header, column, context, null));
    }

    private static SourceColumn column(Header header, int index, RunContext context, @Nullable ZoneId zone) {
        return SourceColumn.of(
                header.names().get(index),
                title(header, index, context),
                header.textSource(index).orElse(null),
                context,
                zone);
    }

    /** What a message should call a column: its {@link Header#title}, or of a component's several titles the one that the job read. */
    public static String title(Header header, int column, RunContext context) {
        String title = header.title(column);
        return context.settled(SourceColumn.titleOf(header.names().get(column), title))
                .orElse(title);
    }

    /** A converter for values that come from no file, so that only spellings with a single meaning are taken. */
    public static <T> Converter<T> converter(Class<T> type, String column) {
        return typed(Converters.of(type, SourceColumn.plain(column)));
    }

    /** Whether values can be converted to this type. */
    public static boolean supports(Type type) {
        return Converters.supports(type);
    }

    /** The value as text that converts back to an equal value: plain numbers, ISO dates, bytes as {@code \x00ff}. */
    public static String text(Object value) {
        return ValueFormatter.of(value, LIST_SEPARATOR);
    }

    /** As {@link #text(Object)}, with another separator between the elements of a list. */
    public static String text(Object value, String listSeparator) {
        return ValueFormatter.of(value, listSeparator);
    }

    /** Whether the text is a number in any spelling that is understood, such as {@code -5} or {@code -1.234,50 €}. */
    public static boolean isNumber(String text) {
        return NumberText.parse(text) != null;
    }

    /** Whether the text is a date in any spelling that is understood, with or without a time. */
    public static boolean isDate(String text) {
        boolean hasDigit = false;
        for (int i = 0; i < text.length() && !hasDigit; i++) {
            hasDigit = NumberText.isDigit(text.charAt(i));
        }
        return hasDigit && DateText.parse(text, Locale.ENGLISH) != null;
    }

    /** The value in quotes and cut short, for a message. */
    public static String quote(@Nullable Object value) {
        String text = value == null ? "" : text(value);
        if (text.length() > MAX_QUOTED) {
            text = text.substring(0, text.offsetByCodePoints(0, text.codePointCount(0, MAX_QUOTED) - 1)) + "…";
        }
        return "'" + text + "'";
    }

    @SuppressWarnings("unchecked")
    private static <T> Converter<T> typed(Converter<Object> converter) {
        return (Converter<T>) converter;
    }
}
