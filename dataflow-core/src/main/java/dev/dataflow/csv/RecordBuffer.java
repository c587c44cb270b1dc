package dev.dataflow.csv;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.List;

/**
 * Spells records, and holds them until there are enough to write. FastCSV's writer has no escape character, and could
 * not take back the start of a row that the encoding turns out not to hold.
 */
final class RecordBuffer {
    private static final int FULL = 1 << 16;
    private static final int ASCII = 128;

    private final Dialect dialect;
    private final List<String> names;
    private final char quote;
    private final char escape;
    private final boolean guard;
    private final String listSeparator;
    private final CharsetEncoder encoder;
    private final boolean[] quotedInValue = new boolean[ASCII];
    private final boolean[] quotedInName;
    private final char firstDoubtful;
    private char[] chars = new char[2 * FULL];
    private int length;

    RecordBuffer(Dialect dialect, WriteOptions options, List<String> names) {
        this.dialect = dialect;
        this.names = names;
        this.quote = options.quote().charAt(0);
        this.escape = options.escape() == null ? quote : options.escape().charAt(0);
        this.guard = options.escapeFormulas();
        this.listSeparator = options.listSeparator();
        this.encoder = dialect.charset().newEncoder();
        this.firstDoubtful = dialect.charset().name().startsWith("UTF-") ? Character.MIN_SURROGATE : (char) ASCII;
        mark(quotedInValue, "\r\n" + dialect.delimiter() + quote + escape);
        // A reader finds the delimiter by the header, and in a single column by the values too: show it no other.
        this.quotedInName = names.size() == 1 ? quotedInValue : quotedInValue.clone();
        mark(quotedInName, Delimiters.CANDIDATES);
    }

    private static void mark(boolean[] table, String characters) {
        for (int i = 0; i < characters.length(); i++) {
            if (characters.charAt(i) < ASCII) {
                table[characters.charAt(i)] = true;
            }
        }
    }

    void addHeader() {
        for (int i = 0; i < names.size(); i++) {
            addText(i, names.get(i), true, quotedInName);
        }
        endRecord();
    }

    /**
     * Adds the row's values in this order.
     *
     * @throws RejectedItemException if the encoding cannot hold one; nothing of the row is then added
     */
    void add(Row row, int[] order) {
        int start = length;
        try {
            for (int i = 0; i < order.length; i++) {
                Object value = row.get(order[i]);
                if (value instanceof String text) {
                    addText(i, text, true, quotedInValue);
                } else if (value == null) {
                    begin(i, 0);
                } else {
                    addText(i, Values.text(value, listSeparator), !(value instanceof Number), quotedInValue);
                }
            }
        } catch (RuntimeException e) {
            length = start;
            throw e;
        }
        endRecord();
    }

    private void addText(int column, String value, boolean mayBeFormula, boolean[] quoted) {
        String text = guard && mayBeFormula && Formulas.needsGuard(value) ? Formulas.GUARD + value : value;
        int size = text.length();
        begin(column, size);
        char[] into = chars;
        int start = length;
        text.getChars(0, size, into, start);
        boolean plain =
                size > 0 && !CellCollector.isSpace(into[start]) && !CellCollector.isSpace(into[start + size - 1]);
        boolean doubtful = false;
        for (int i = start; i < start + size; i++) {
            char c = into[i];
            if (c < ASCII) {
                plain &= !quoted[c];
            } else {
                plain &= c != dialect.delimiter() && c != quote && c != escape && c != '\ufeff';
                doubtful |= c >= firstDoubtful;
            }
        }
        if (doubtful && !encoder.canEncode(text)) {
            throw new RejectedItemException(
                    "Column '%s': %s has a character that %s cannot hold. Correct it, or change the option encoding."
                            .formatted(names.get(column), Values.quote(text), dialect.charset()));
        }
        if (plain) {
            length += size;
        } else {
            addQuoted(text);
        }
    }

    private void addQuoted(String text) {
        reserve(2 * text.length() + 2);
        char[] into = chars;
        int at = length;
        into[at++] = quote;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == quote || c == escape) {
                into[at++] = escape;
            }
            into[at++] = c;
        }
        into[at++] = quote;
        length = at;
    }

    private void begin(int column, int size) {
        reserve(size + 1);
        if (column > 0) {
            chars[length++] = dialect.delimiter();
        }
    }

    private void endRecord() {
        String lineEnd = dialect.lineEnd();
        reserve(lineEnd.length());
        lineEnd.getChars(0, lineEnd.length(), chars, length);
        length += lineEnd.length();
    }

    private void reserve(int more) {
        if (more > chars.length - length) {
            chars = Arrays.copyOf(chars, Math.max(length + more, chars.length + chars.length / 2));
        }
    }

    boolean isFull() {
        return length >= FULL;
    }

    void drainTo(Writer out) throws IOException {
        out.write(chars, 0, length);
        length = 0;
    }
}
