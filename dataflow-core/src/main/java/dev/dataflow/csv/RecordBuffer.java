package dev.dataflow.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.List;

/**
 * Spells records, and holds them as UTF-8 until there are enough to write. FastCSV's writer has no escape character,
 * and could not take back the start of a row that the encoding turns out not to hold.
 */
final class RecordBuffer {
    private static final int FULL = 1 << 16;
    private static final int ASCII = 128;

    private final List<String> names;
    private final Charset charset;
    private final CharsetEncoder encoder;
    private final char firstDoubtful;
    private final byte[] delimiter;
    private final byte[] lineEnd;
    private final String quote;
    private final String escape;
    private final boolean guard;
    private final String listSeparator;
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
            for (int i = 0; i < all.length(); i++) {
                if (all.charAt(i) < ASCII) {
                    ascii[all.charAt(i)] = true;
                }
            }
        }
    }

    RecordBuffer(Dialect dialect, WriteOptions options, List<String> names) {
        this.names = names;
        this.charset = dialect.charset();
        this.encoder = charset.newEncoder();
        this.firstDoubtful = charset.name().startsWith("UTF-") ? Character.MIN_SURROGATE : (char) ASCII;
        this.delimiter = String.valueOf(dialect.delimiter()).getBytes(UTF_8);
        this.lineEnd = dialect.lineEnd().getBytes(UTF_8);
        this.quote = options.quote();
        this.escape = options.escape() == null ? quote : options.escape();
        this.guard = options.escapeFormulas();
        this.listSeparator = options.listSeparator();
        String specials = String.join("", "\r\n\ufeff", String.valueOf(dialect.delimiter()), quote, escape);
        // A reader finds the delimiter by the header, and in a single column by the values too: show it no other.
        this.inName = new Specials(specials.concat(Delimiters.CANDIDATES));
        this.inValue = names.size() == 1 ? inName : new Specials(specials);
    }

    void addHeader() {
        for (int i = 0; i < names.size(); i++) {
            separate(i);
            addAny(i, names.get(i), true, inName);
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
                if (value != null) {
                    String text = value instanceof String string ? string : Values.text(value, listSeparator);
                    if (!addIfPlain(text)) {
                        addAny(i, text, !(value instanceof Number), inValue);
                    }
                }
            }
        } catch (RuntimeException e) {
            length = start;
            throw e;
        }
        put(lineEnd);
    }

    /** The common case: ASCII that needs neither quotes nor a guard. */
    private boolean addIfPlain(String text) {
        int size = text.length();
        if (size == 0 || Formulas.mayBeginWith(text.charAt(0)) || hasOuterSpace(text)) {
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
        String text = guard && mayBeFormula && Formulas.needsGuard(value) ? Formulas.GUARD + value : value;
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
                            .formatted(names.get(column), Values.quote(text), charset));
        }
        put((quoted ? quote.concat(escaped(text)).concat(quote) : text).getBytes(UTF_8));
    }

    private String escaped(String text) {
        String doubled = text.contains(escape) ? text.replace(escape, escape.concat(escape)) : text;
        return escape.equals(quote) ? doubled : doubled.replace(quote, escape.concat(quote));
    }

    private static boolean hasOuterSpace(String text) {
        return CellCollector.isSpace(text.charAt(0)) || CellCollector.isSpace(text.charAt(text.length() - 1));
    }

    private void separate(int column) {
        if (column > 0 && delimiter.length == 1) {
            reserve(1);
            bytes[length++] = delimiter[0];
        } else if (column > 0) {
            put(delimiter);
        }
    }

    private void put(byte[] more) {
        reserve(more.length);
        System.arraycopy(more, 0, bytes, length, more.length);
        length += more.length;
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
