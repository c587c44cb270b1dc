package dev.dataflow.csv.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.internal.AsciiText;
import dev.dataflow.value.TextFormat;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * Encodes rows as CSV, and buffers them as UTF-8 until they are written. FastCSV's writer has no escape character,
 * and could not take back the start of a row that the encoding turns out not to hold.
 */
final class CsvRecordBuffer {
    private static final int FULL = 1 << 16;
    private static final int ASCII = 128;

    private final String[] names;
    private final Charset charset;
    private final CharsetEncoder encoder;
    private final char firstDoubtful;
    private final byte[] delimiter;
    private final byte[] lineEnd;
    private final byte[] quote;
    private final byte[] escape;
    private final boolean numbersArePlain;
    private final boolean guard;
    private final TextFormat format;
    private final Specials inValue;
    private final Specials inName;
    private byte[] bytes = new byte[2 * FULL];
    private int length;

    /** The characters that a field can hold only in quotes. */
    private static final class Specials {
        final String all;
        final boolean[] ascii = new boolean[ASCII];

        Specials(String all) {
            this.all = all;
            for (int c = 0; c < ASCII; c++) {
                ascii[c] = all.indexOf(c) >= 0;
            }
        }
    }

    CsvRecordBuffer(CsvDialect dialect, WriteOptions options, TextFormat format, List<String> names) {
        this.names = names.toArray(String[]::new);
        this.charset = dialect.charset();
        this.encoder = charset.newEncoder();
        this.firstDoubtful = charset.name().startsWith("UTF-") ? Character.MIN_SURROGATE : (char) ASCII;
        this.delimiter = String.valueOf(dialect.delimiter()).getBytes(UTF_8);
        this.lineEnd = dialect.lineEnd().getBytes(UTF_8);
        String escaping = options.escape() == null ? options.quote() : options.escape();
        this.quote = options.quote().getBytes(UTF_8);
        this.escape = escaping.getBytes(UTF_8);
        this.guard = options.escapeFormulas();
        this.format = format;
        String specials =
                String.join("", "\r\n\u001a\ufeff", String.valueOf(dialect.delimiter()), options.quote(), escaping);
        // A reader finds the delimiter by the header, and in a single column by the values too: show it no other.
        this.inName = new Specials(specials.concat(DelimiterFinder.CANDIDATES));
        this.inValue = names.size() == 1 ? inName : new Specials(specials);
        this.numbersArePlain =
                format.isPlain() && inValue.all.chars().allMatch(special -> AsciiText.ALPHABET.indexOf(special) < 0);
    }

    void addHeader() {
        for (int i = 0; i < names.length; i++) {
            separate(i);
            addAny(i, names[i], true, inName);
        }
        put(lineEnd);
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
                separate(i);
                Object value = row.get(order[i]);
                if (value != null && (value instanceof String || !addIfNumberOrDate(value))) {
                    String text = format.cell(value, names[i]);
                    if (!addIfPlain(text)) {
                        addAny(i, text, !(value instanceof Number || value instanceof Duration), inValue);
                    }
                }
            }
        } catch (RuntimeException e) {
            length = start;
            throw e;
        }
        put(lineEnd);
    }

    private boolean addIfNumberOrDate(Object value) {
        reserve(AsciiText.LONGEST);
        int end = numbersArePlain ? AsciiText.put(value, bytes, length) : -1;
        length = Math.max(length, end);
        return end >= 0;
    }

    /** The common case: ASCII that needs neither quotes nor a guard. */
    private boolean addIfPlain(String text) {
        int size = text.length();
        if (size == 0 || FormulaGuard.mayBeginWith(text.charAt(0)) || hasOuterSpace(text)) {
            return false;
        }
        reserve(size);
        byte[] into = bytes;
        boolean[] special = inValue.ascii;
        int start = length;
        for (int i = 0; i < size; i++) {
            char c = text.charAt(i);
            if (c >= special.length || special[c]) {
                return false;
            }
            into[start + i] = (byte) c;
        }
        length = start + size;
        return true;
    }

    private void addAny(int column, String value, boolean mayBeFormula, Specials specials) {
        String text = guard && mayBeFormula && FormulaGuard.needsGuard(value) ? FormulaGuard.GUARD + value : value;
        boolean quoted = text.isEmpty() || hasOuterSpace(text);
        boolean doubtful = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            quoted |= c < ASCII ? specials.ascii[c] : specials.all.indexOf(c) >= 0;
            doubtful |= c >= firstDoubtful;
        }
        if (doubtful && !encoder.canEncode(text)) {
            throw new RejectedItemException(
                    "Column '%s': %s has a character that %s cannot hold. Correct it, or change the option encoding."
                            .formatted(names[column], Values.quote(text), charset));
        }
        byte[] utf8 = text.getBytes(UTF_8);
        reserve(2 * quote.length + utf8.length * (quoted ? 1 + escape.length : 1));
        if (!quoted) {
            System.arraycopy(utf8, 0, bytes, length, utf8.length);
            length += utf8.length;
            return;
        }
        putReserved(quote);
        for (int i = 0; i < utf8.length; i++) {
            if (isAt(quote, utf8, i) || isAt(escape, utf8, i)) {
                putReserved(escape);
            }
            bytes[length++] = utf8[i];
        }
        putReserved(quote);
    }

    /** In UTF-8, characters with the same first byte have the same length. */
    private static boolean isAt(byte[] character, byte[] text, int at) {
        return text[at] == character[0]
                && (character.length == 1
                        || Arrays.equals(character, 0, character.length, text, at, at + character.length));
    }

    private static boolean hasOuterSpace(String text) {
        return CellCollector.isSpace(text.charAt(0)) || CellCollector.isSpace(text.charAt(text.length() - 1));
    }

    private void separate(int column) {
        if (column > 0) {
            put(delimiter);
        }
    }

    private void put(byte[] few) {
        reserve(few.length);
        putReserved(few);
    }

    private void putReserved(byte[] few) {
        bytes[length++] = few[0];
        for (int i = 1; i < few.length; i++) {
            bytes[length++] = few[i];
        }
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more, bytes.length + bytes.length / 2));
        }
    }

    boolean isFull() {
        return length >= FULL;
    }

    void drainTo(OutputStream out) throws IOException {
        if (charset.equals(UTF_8)) {
            out.write(bytes, 0, length);
        } else {
            out.write(new String(bytes, 0, length, UTF_8).getBytes(charset));
        }
        length = 0;
    }
}
