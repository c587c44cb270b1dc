package dev.dataflow.file;

import dev.dataflow.Default;
import java.nio.charset.Charset;
import java.util.List;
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
        @Nullable String sheet) {

    public WriteOptions {
        delimiter = OptionChecks.delimiter(delimiter, quote);
        OptionChecks.character(escape, "escape");
        OptionChecks.writable(OptionChecks.charset(encoding), bom);
        headers = OptionChecks.headers(headers);
        OptionChecks.notEmpty(listSeparator, "listSeparator");
    }

    public static WriteOptions defaults() {
        return new WriteOptions(null, "\"", null, null, false, null, true, false, "|", true, null);
    }

    public WriteOptions withDelimiter(String value) {
        return Copies.with(this, "delimiter", value);
    }

    public WriteOptions withQuote(String value) {
        return Copies.with(this, "quote", value);
    }

    public WriteOptions withEscape(String value) {
        return Copies.with(this, "escape", value);
    }

    public WriteOptions withEncoding(String value) {
        return Copies.with(this, "encoding", value);
    }

    public WriteOptions withBom(boolean value) {
        return Copies.with(this, "bom", value);
    }

    public WriteOptions withHeaders(String... value) {
        return Copies.with(this, "headers", List.of(value));
    }

    public WriteOptions withWriteHeaders(boolean value) {
        return Copies.with(this, "writeHeaders", value);
    }

    public WriteOptions withAppend(boolean value) {
        return Copies.with(this, "append", value);
    }

    public WriteOptions withListSeparator(String value) {
        return Copies.with(this, "listSeparator", value);
    }

    public WriteOptions withEscapeFormulas(boolean value) {
        return Copies.with(this, "escapeFormulas", value);
    }

    public WriteOptions withSheet(String value) {
        return Copies.with(this, "sheet", value);
    }

    /** The {@link #encoding} as a character set. */
    public Charset charset() {
        return OptionChecks.charset(encoding);
    }
}
