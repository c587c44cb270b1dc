package dev.dataflow.file;

import dev.dataflow.Default;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.file.internal.OptionChecks;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. A format passes over the options that mean nothing to it. Each {@code with} method returns a
 * changed copy.
 *
 * @param encoding the text's character set, by default UTF-8; a byte-order mark overrides it
 * @param delimiter one or more characters, or {@code tab}; by default found in the file
 * @param quote the character that encloses a field, or the word none; by default {@code "}, as long as the file does not
 *     read as well without
 * @param headerLine the line or sheet row of the header, from 1; by default found in the file
 * @param footerLines how many rows at the end, not counting blank ones, hold totals or notes
 * @param headers the column names of a file that has none; with {@code headerLine}, they replace the file's own
 * @param trim whether spaces around unquoted values, and outside quotes, are dropped
 * @param keepBlankRows whether a row without any value is an item
 * @param locale such as {@code de-DE}: settles the decimal mark and the order of day and month
 * @param dateFormat a {@link java.time.format.DateTimeFormatter} pattern
 * @param sheet the name of a workbook's sheet, by default the first; in JSON, the key of the array in an outer object
 * @param escapeFormulas whether the apostrophe that a writer puts before a formula is taken off again
 * @param format such as {@code csv}, for a file whose ending does not tell
 * @param zone such as {@code Europe/Berlin}: the zone of times that have no offset
 * @param nulls the texts that stand for null, such as {@code \N} or {@code NULL}
 * @param escape the character that makes the next one plain text, such as a backslash before a quote
 * @param fillMerged whether the value of merged cells is given to each row that they span
 * @param formatOptions the {@link Format#withOption options of a format that has its own}, by name
 * @param fileColumn a column to add to each row, which holds the name of the row's file
 */
public record ReadOptions(
        @Nullable String encoding,
        @Nullable String delimiter,
        @Nullable String quote,
        @Nullable Integer headerLine,
        @Default("0") int footerLines,
        @Nullable List<String> headers,
        @Default("true") boolean trim,
        @Default("false") boolean keepBlankRows,
        @Nullable String locale,
        @Nullable String dateFormat,
        @Nullable String sheet,
        @Default("true") boolean escapeFormulas,
        @Nullable String format,
        @Nullable String zone,
        @Nullable List<String> nulls,
        @Nullable String escape,
        @Default("false") boolean fillMerged,
        @Nullable Map<String, String> formatOptions,
        @Nullable String fileColumn) {

    public ReadOptions {
        OptionChecks.charset(encoding);
        quote = OptionChecks.quoteToRead(quote);
        delimiter = OptionChecks.delimiterToRead(delimiter, quote == null ? "\"" : quote);
        OptionChecks.atLeast(1, headerLine, "headerLine");
        OptionChecks.atLeast(0, footerLines, "footerLines");
        headers = OptionChecks.headers(headers);
        OptionChecks.locale(locale);
        OptionChecks.dateFormat(dateFormat);
        formatOptions = formatOptions == null ? null : Collections.unmodifiableMap(new TreeMap<>(formatOptions));
        OptionChecks.zone(zone);
        nulls = nulls == null ? null : List.copyOf(nulls);
        OptionChecks.escapeToRead(escape, delimiter);
        if (fileColumn != null) {
            OptionChecks.notEmpty(fileColumn.strip(), "fileColumn");
        }
    }

    public static ReadOptions defaults() {
        return new ReadOptions(
                null, null, null, null, 0, null, true, false, null, null, null, true, null, null, null, null, false,
                null, null);
    }

    public ReadOptions withEncoding(String value) {
        return with(copy -> copy.encoding = value);
    }

    public ReadOptions withDelimiter(String value) {
        return with(copy -> copy.delimiter = value);
    }

    public ReadOptions withQuote(String value) {
        return with(copy -> copy.quote = value);
    }

    public ReadOptions withHeaderLine(int value) {
        return with(copy -> copy.headerLine = value);
    }

    public ReadOptions withFooterLines(int value) {
        return with(copy -> copy.footerLines = value);
    }

    public ReadOptions withHeaders(String... value) {
        return with(copy -> copy.headers = List.of(value));
    }

    public ReadOptions withTrim(boolean value) {
        return with(copy -> copy.trim = value);
    }

    public ReadOptions withKeepBlankRows(boolean value) {
        return with(copy -> copy.keepBlankRows = value);
    }

    public ReadOptions withLocale(String value) {
        return with(copy -> copy.locale = value);
    }

    public ReadOptions withDateFormat(String value) {
        return with(copy -> copy.dateFormat = value);
    }

    public ReadOptions withSheet(String value) {
        return with(copy -> copy.sheet = value);
    }

    public ReadOptions withEscapeFormulas(boolean value) {
        return with(copy -> copy.escapeFormulas = value);
    }

    public ReadOptions withFormat(String value) {
        return with(copy -> copy.format = value);
    }

    public ReadOptions withZone(String value) {
        return with(copy -> copy.zone = value);
    }

    public ReadOptions withNulls(String... value) {
        return with(copy -> copy.nulls = List.of(value));
    }

    public ReadOptions withEscape(String value) {
        return with(copy -> copy.escape = value);
    }

    public ReadOptions withFillMerged(boolean value) {
        return with(copy -> copy.fillMerged = value);
    }

    public ReadOptions withFormatOption(String name, String value) {
        return with(copy -> copy.formatOptions = OptionChecks.adding(formatOptions, name, value));
    }

    public ReadOptions withFileColumn(String value) {
        return with(copy -> copy.fileColumn = value);
    }

    /** The {@link #encoding} as a character set. */
    public Charset charset() {
        return OptionChecks.charset(encoding);
    }

    /** What these options and a file's first rows say about how it spells numbers and dates. */
    public Header.TextSource textSource(List<Row> firstRows) {
        return new Header.TextSource(firstRows, OptionChecks.locale(locale), dateFormat, OptionChecks.zone(zone));
    }

    private ReadOptions with(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return copy.checked();
    }

    private final class Copy {
        private @Nullable String encoding = encoding();
        private @Nullable String delimiter = delimiter();
        private @Nullable String quote = quote();
        private @Nullable Integer headerLine = headerLine();
        private int footerLines = footerLines();
        private @Nullable List<String> headers = headers();
        private boolean trim = trim();
        private boolean keepBlankRows = keepBlankRows();
        private @Nullable String locale = locale();
        private @Nullable String dateFormat = dateFormat();
        private @Nullable String sheet = sheet();
        private boolean escapeFormulas = escapeFormulas();
        private @Nullable String format = format();
        private @Nullable String zone = zone();
        private @Nullable List<String> nulls = nulls();
        private @Nullable String escape = escape();
        private boolean fillMerged = fillMerged();
        private @Nullable Map<String, String> formatOptions = formatOptions();
        private @Nullable String fileColumn = fileColumn();

        ReadOptions checked() {
            return new ReadOptions(
                    encoding,
                    delimiter,
                    quote,
                    headerLine,
                    footerLines,
                    headers,
                    trim,
                    keepBlankRows,
                    locale,
                    dateFormat,
                    sheet,
                    escapeFormulas,
                    format,
                    zone,
                    nulls,
                    escape,
                    fillMerged,
                    formatOptions,
                    fileColumn);
        }
    }
}
