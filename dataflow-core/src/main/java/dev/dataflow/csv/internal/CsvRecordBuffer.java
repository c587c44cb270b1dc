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
    /** From here on, a character may be special, or missing from the encoding. */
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

        boolean areIn(String text) {
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                if (c < ASCII ? ascii[c] : all.indexOf(c) >= 0) {
                    return true;
                }
            }
            return false;
        }
    }

    CsvRecordBuffer(CsvDialect dialect, WriteOptions options, TextFormat format, List<String> names) {
        this.names = names.toArray(String[]::new);
        this.charset = dialect.charset();
        this.encoder = charset.newEncoder();

        this.delimiter = String.valueOf(dialect.delimiter()).getBytes(UTF_8);
        this.lineEnd = dialect.lineEnd().getBytes(UTF_8);
        String escaping = options.escape() == null ? options.quote() : options.escape();
        this.quote = options.quote().getBytes(UTF_8);
        this.escape = escaping.getBytes(UTF_8);
        boolean asciiSyntax = delimiter.length == 1 && quote.length == 1 && escape.length == 1;
        this.firstDoubtful = asciiSyntax && charset.name().startsWith("UTF-") ? Character.MIN_SURROGATE : (char) ASCII;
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

    /** The common case: a short text that needs neither quotes nor a guard, and that the encoding surely holds. */
    private boolean addIfPlain(String text) {
        int size = text.length();
        if (size == 0 || size > FULL || FormulaGuard.mayBeginWith(text.charAt(0)) || hasOuterSpace(text)) {
            return false;
        }
        reserve(3 * size);
        byte[] into = bytes;
        boolean[] special = inValue.ascii;
        int at = length;
        for (int i = 0; i < size; i++) {
            char c = text.charAt(i);
            if (c < special.length ? special[c] : c >= firstDoubtful) {
                return false;
            }
            if (c < ASCII) {
                into[at++] = (byte) c;
            } else {
                at = putWide(c, into, at);
            }
        }
        length = at;
        return true;
    }

    /** As UTF-8. To call the JDK's encoder for each text would cost more. */
    private static int putWide(char c, byte[] into, int from) {
        int at = from;
        if (c < 0x800) {
            into[at++] = (byte) (0xc0 | c >> 6);
        } else {
            into[at++] = (byte) (0xe0 | c >> 12);
            into[at++] = (byte) (0x80 | (c >> 6 & 0x3f));
        }
        into[at] = (byte) (0x80 | (c & 0x3f));
        return at + 1;
    }

    private void addAny(int column, String value, boolean mayBeFormula, Specials specials) {
        String text = guard && mayBeFormula && FormulaGuard.needsGuard(value) ? FormulaGuard.GUARD + value : value;
        if (isDoubtful(text) && !encoder.canEncode(text)) {
            throw new RejectedItemException(
                    "Column '%s': %s has a character that %s cannot hold. Correct it, or change the option encoding."
                            .formatted(names[column], Values.quote(text), charset));
        }
        byte[] utf8 = text.getBytes(UTF_8);
        if (text.isEmpty() || hasOuterSpace(text) || specials.areIn(text)) {
            putQuoted(utf8);
            return;
        }
        reserve(utf8.length);
        System.arraycopy(utf8, 0, bytes, length, utf8.length);
        length += utf8.length;
    }

    // Each loop has a method of its own, or the JIT compiler would compile all of addAny once more for it.
    private boolean isDoubtful(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= firstDoubtful) {
                return true;
            }
        }
        return false;
    }

    private void putQuoted(byte[] utf8) {
        reserve(2 * quote.length + utf8.length * (1 + escape.length));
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
