package dev.dataflow.file;

import dev.dataflow.Default;
import dev.dataflow.file.internal.OptionChecks;
import dev.dataflow.value.TextFormat;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to write a file. A format passes over the options that mean nothing to it. Each {@code with} method returns a
 * changed copy.
 *
 * @param delimiter one character, or {@code tab}; by default a comma, or a tab in a {@code .tsv} file
 * @param quote the character that encloses a field
 * @param escape the character put before a quote inside a field; by default the quote itself
 * @param encoding the text's character set, by default UTF-8
 * @param bom whether the file begins with a byte-order mark, by which Excel knows UTF-8
 * @param headers the columns, in order; by default those of the first row
 * @param writeHeaders whether the first row names the columns
 * @param append whether rows are added to the file instead of replacing it
 * @param listSeparator what stands between the elements of a list
 * @param escapeFormulas whether text that a spreadsheet would run as a formula gets a leading apostrophe
 * @param sheet the name of a workbook's sheet
 * @param format such as {@code csv}, for a file whose ending does not tell
 * @param zone such as {@code Europe/Berlin}: the zone in which instants are written
 * @param locale such as {@code de-DE}: gives the decimal mark, and the names of months
 * @param dateFormat a {@link java.time.format.DateTimeFormatter} pattern; what it has no place for, such as a time of
 *     day, is written after it
 * @param formatOptions the {@link Format#withOption options of a format that has its own}, by name
 */
public record WriteOptions(
        @Nullable String delimiter,
        @Default("\"") String quote,
        @Nullable String escape,
        @Nullable String encoding,
        @Default("false") boolean bom,
        @Nullable List<String> headers,
        @Default("true") boolean writeHeaders,
        @Default("false") boolean append,
        @Default("|") String listSeparator,
        @Default("true") boolean escapeFormulas,
        @Nullable String sheet,
        @Nullable String format,
        @Nullable String zone,
        @Nullable String locale,
        @Nullable String dateFormat,
        @Nullable Map<String, String> formatOptions) {

    public WriteOptions {
        delimiter = OptionChecks.delimiter(delimiter, quote);
        OptionChecks.character(escape, "escape");
        OptionChecks.writable(OptionChecks.charset(encoding), bom);
        headers = OptionChecks.headers(headers);
        OptionChecks.notEmpty(listSeparator, "listSeparator");
        OptionChecks.zone(zone);
        OptionChecks.locale(locale);
        OptionChecks.dateFormat(dateFormat);
        formatOptions = formatOptions == null ? null : Collections.unmodifiableMap(new TreeMap<>(formatOptions));
    }

    public static WriteOptions defaults() {
        return new WriteOptions(
                null, "\"", null, null, false, null, true, false, "|", true, null, null, null, null, null, null);
    }

    public WriteOptions withDelimiter(String value) {
        return with(copy -> copy.delimiter = value);
    }

    public WriteOptions withQuote(String value) {
        return with(copy -> copy.quote = value);
    }

    public WriteOptions withEscape(String value) {
        return with(copy -> copy.escape = value);
    }

    public WriteOptions withEncoding(String value) {
        return with(copy -> copy.encoding = value);
    }

    public WriteOptions withBom(boolean value) {
        return with(copy -> copy.bom = value);
    }

    public WriteOptions withHeaders(String... value) {
        return with(copy -> copy.headers = List.of(value));
    }

    public WriteOptions withWriteHeaders(boolean value) {
        return with(copy -> copy.writeHeaders = value);
    }

    public WriteOptions withAppend(boolean value) {
        return with(copy -> copy.append = value);
    }

    public WriteOptions withListSeparator(String value) {
        return with(copy -> copy.listSeparator = value);
    }

    public WriteOptions withEscapeFormulas(boolean value) {
        return with(copy -> copy.escapeFormulas = value);
    }

    public WriteOptions withSheet(String value) {
        return with(copy -> copy.sheet = value);
    }

    public WriteOptions withFormat(String value) {
        return with(copy -> copy.format = value);
    }

    public WriteOptions withZone(String value) {
        return with(copy -> copy.zone = value);
    }

    public WriteOptions withLocale(String value) {
        return with(copy -> copy.locale = value);
    }

    public WriteOptions withDateFormat(String value) {
        return with(copy -> copy.dateFormat = value);
    }

    public WriteOptions withFormatOption(String name, String value) {
        return with(copy -> copy.formatOptions = OptionChecks.adding(formatOptions, name, value));
    }

    /** For a format's writer: how to spell the values of one file. */
    public TextFormat textFormat() {
        return new TextFormat(OptionChecks.locale(locale), dateFormat, OptionChecks.zone(zone), listSeparator);
    }

    /** The {@link #encoding} as a character set. */
    public Charset charset() {
        return OptionChecks.charset(encoding);
    }

    private WriteOptions with(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return copy.checked();
    }

    private final class Copy {
        private @Nullable String delimiter = delimiter();
        private String quote = quote();
        private @Nullable String escape = escape();
        private @Nullable String encoding = encoding();
        private boolean bom = bom();
        private @Nullable List<String> headers = headers();
        private boolean writeHeaders = writeHeaders();
        private boolean append = append();
        private String listSeparator = listSeparator();
        private boolean escapeFormulas = escapeFormulas();
        private @Nullable String sheet = sheet();
        private @Nullable String format = format();
        private @Nullable String zone = zone();
        private @Nullable String locale = locale();
        private @Nullable String dateFormat = dateFormat();
        private @Nullable Map<String, String> formatOptions = formatOptions();

        WriteOptions checked() {
            return new WriteOptions(
                    delimiter,
                    quote,
                    escape,
                    encoding,
                    bom,
                    headers,
                    writeHeaders,
                    append,
                    listSeparator,
                    escapeFormulas,
                    sheet,
                    format,
                    zone,
                    locale,
                    dateFormat,
                    formatOptions);
        }
    }
}
