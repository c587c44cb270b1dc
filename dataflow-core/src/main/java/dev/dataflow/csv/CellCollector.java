package dev.dataflow.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.dataflow.DataflowException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.Cells;
import java.io.Reader;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Collects the fields that FastCSV finds: an unquoted empty one is null, and a quoted one is the empty string. */
final class CellCollector extends CsvCallbackHandler<Cells> {
    static final int MAX_RECORD = 16 << 20;
    static final String TOO_LONG =
            "the record is longer than the limit of 16 MiB. Look for a quote that is opened and never closed";

    private final ReadOptions options;
    private final boolean trim;
    private final boolean unguard;
    private final long linesBefore;
    private @Nullable Object[] values = new Object[1];
    private int count;
    private int size;
    private boolean blank;
    private long line;

    /** Takes the number of the file's lines that come before the text to parse. */
    CellCollector(ReadOptions options, long linesBefore) {
        this.options = options;
        this.trim = options.trim();
        this.unguard = options.escapeFormulas();
        this.linesBefore = linesBefore;
    }

    Iterator<Cells> parse(Reader text, char delimiter) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(options.quote().charAt(0))
                .trimWhitespacesAroundQuotes(trim)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(MAX_RECORD)
                .build(this, text)
                .iterator();
    }

    /** The line on which the record that is being parsed began. */
    long line() {
        return line;
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = linesBefore + startingLine;
        values = new Object[Math.max(count, 1)];
        count = 0;
        size = 0;
        blank = true;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        size += length + 1;
        if (count == values.length || size > MAX_RECORD) {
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
            values[count++] = quoted ? "" : null;
            return;
        }
        String text = new String(buffer, start, end - start);
        values[count++] = buffer[start] == Formulas.GUARD && unguard ? Formulas.unguard(text) : text;
    }

    static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\u00a0';
    }

    private void grow() {
        if (size > MAX_RECORD) {
            throw new DataflowException(TOO_LONG);
        }
        if (count >= Cells.MAX_COLUMNS) {
            throw new DataflowException(
                    "the row has more than the limit of 16,384 columns. Check the file's line ends and the option delimiter");
        }
        values = Arrays.copyOf(values, Math.min(count * 2, Cells.MAX_COLUMNS));
    }

    @Override
    protected void setEmpty() {
        count = 1;
    }

    @Override
    protected Cells buildRecord() {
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
