package dev.dataflow.csv.internal;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.dataflow.DataflowException;
import dev.dataflow.file.CellGrid;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.table.Cells;
import dev.dataflow.value.RecordLimit;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the fields that FastCSV finds: an unquoted empty one is null, and a quoted one is the empty string. */
final class CellCollector extends CsvCallbackHandler<Cells> {
    static final String TOO_LONG = "the record is longer than the limit of " + RecordLimit.describe()
            + ". Look for a quote that is opened and never closed";

    private final CsvSyntax syntax;
    private final Reader text;
    private final @Nullable EscapeDecoder escaped;
    private final List<String> nulls;
    private final @Nullable String empty;
    private final boolean hasCodes;
    private final boolean trim;
    private final boolean unguard;
    private final long linesBefore;
    private boolean beforeHeader;
    private @Nullable Object[] values = new Object[1];
    private int count;
    private int size;
    private boolean blank;
    private long line;
    private int quotedFields;
    private int spanningField;

    /** A record is past a limit. */
    static final class LimitException extends DataflowException {
        private static final long serialVersionUID = 1L;

        LimitException(String message) {
            super(message);
        }
    }

    /**
     * @param linesBefore the number of the file's lines that come before the text
     * @param fromStart whether the text begins with the table, and not in its middle
     */
    CellCollector(Reader text, CsvSyntax syntax, ReadOptions options, long linesBefore, boolean fromStart) {
        List<String> nulls = new ArrayList<>(Objects.requireNonNullElse(options.nulls(), List.of()));
        this.escaped = syntax.escape() == CsvSyntax.NONE
                ? null
                : new EscapeDecoder(text, syntax, syntax.hasLetterCodes(nulls));
        if (syntax.escape() == '\\') {
            nulls.add(CsvSyntax.DUMPED_NULL);
        }
        // A database's dump has no quotes with which to mark an empty text or outer spaces.
        boolean dump = syntax.quote() == CsvSyntax.NONE && nulls.contains(CsvSyntax.DUMPED_NULL);
        this.text = escaped == null ? text : escaped;
        this.syntax = syntax;
        this.nulls = nulls;
        this.hasCodes = escaped != null || !nulls.isEmpty();
        this.empty = dump && !nulls.contains("") ? "" : null;
        this.trim = options.trim() && !dump;
        this.unguard = options.escapeFormulas() && !dump;
        this.linesBefore = linesBefore;
        this.beforeHeader = fromStart && options.headers() == null;
    }

    Iterator<Cells> parse() {
        return CsvReader.builder()
                .fieldSeparator(syntax.delimiter())
                .quoteCharacter(syntax.quote())
                // There are no comments, but FastCSV would refuse its default, #, as a delimiter.
                .commentCharacter((char) (CsvSyntax.NONE - 1))
                .trimWhitespacesAroundQuotes(trim)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(RecordLimit.CHARACTERS)
                .build(this, text)
                .iterator();
    }

    /** The last record's first field with a line end in quotes, or -1. */
    int spanningField() {
        return spanningField;
    }

    /** How many of the last record's fields were quoted and on one line. */
    int quotedFields() {
        return quotedFields;
    }

    /** The line on which the record that is being parsed began. */
    long line() {
        return line;
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = linesBefore + startingLine + (escaped == null ? 0 : escaped.hiddenLines());
        quotedFields = 0;
        spanningField = -1;
        values = new Object[Math.max(count, 1)];
        count = 0;
        size = 0;
        blank = true;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        size += length + 1;
        if (count == values.length || size > RecordLimit.CHARACTERS) {
            grow();
        }
        int start = offset;
        int end = offset + length;
        if (!quoted) {
            while (start < end && isSpace(buffer[start])) {
                start++;
            }
            while (end > start && isSpace(buffer[end - 1])) {
                end--;
            }
        }
        blank &= start == end && !quoted;
        if (!trim) {
            start = offset;
            end = offset + length;
        }
        if (start == end) {
            values[count++] = quoted ? "" : empty;
            return;
        }
        String field = new String(buffer, start, end - start);
        values[count] = quoted || hasCodes || buffer[start] == FormulaGuard.GUARD ? decode(field, quoted) : field;
        count++;
    }

    /** Apart from {@link #addField}, which must stay short enough for the compiler to inline. */
    private @Nullable String decode(String field, boolean quoted) {
        if (quoted) {
            noteQuoted(field);
        } else if (!beforeHeader && nulls.contains(field)) {
            return null;
        }
        String value = escaped == null ? field : escaped.unescape(field);
        return unguard && field.charAt(0) == FormulaGuard.GUARD ? FormulaGuard.unguard(value) : value;
    }

    private void noteQuoted(String field) {
        if (!StrayQuoteCheck.spansLines(field)) {
            quotedFields++;
        } else if (spanningField < 0) {
            spanningField = count;
        }
    }

    static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\u00a0';
    }

    private void grow() {
        if (size > RecordLimit.CHARACTERS) {
            throw new LimitException(TOO_LONG);
        }
        if (count >= CellGrid.MAX_COLUMNS) {
            throw new LimitException(
                    "the row has more than the limit of 16,384 columns. Check the file's line ends and the option delimiter");
        }
        values = Arrays.copyOf(values, Math.min(count * 2, CellGrid.MAX_COLUMNS));
    }

    @Override
    protected void setEmpty() {
        count = 1;
    }

    @Override
    protected Cells buildRecord() {
        beforeHeader &= blank;
        return new Cells(count == values.length ? values : Arrays.copyOf(values, count), line, size, blank);
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return count;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
        throw new IllegalStateException("Comments are not turned on.");
    }
}
