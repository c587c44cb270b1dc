package dev.dataflow.csv.internal;

import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;

/**
 * Decodes the escape character in CSV text, which FastCSV cannot. An escaped delimiter, quote, space or line end reaches the
 * parser as a stand-in, and {@link #unescape} puts it back in the field. Stand-ins are second halves of surrogate pairs,
 * which decoded text never has alone.
 */
final class EscapeDecoder extends Reader {
    private static final char FIRST_STAND_IN = Character.MIN_LOW_SURROGATE;
    private static final String LETTERS = "0bfnrtvZ";
    private static final String CODES = "\0\b\f\n\r\t\013\032";

    private final PushbackReader text;
    private final CsvSyntax syntax;
    private final boolean letterCodes;
    private final String hidden;
    private boolean escaped;
    private long hiddenLines;

    EscapeDecoder(Reader text, CsvSyntax syntax, boolean letterCodes) {
        this.text = new PushbackReader(text);
        this.syntax = syntax;
        this.letterCodes = letterCodes;
        this.hidden =
                "\r\n \t" + syntax.delimiter().charAt(0) + (syntax.quote() == CsvSyntax.NONE ? ' ' : syntax.quote());
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        int count = text.read(into, offset, length);
        for (int i = offset, end = offset + count; i < end; i++) {
            char c = into[i];
            boolean beforeFeed = c == '\r' && (i + 1 < end ? into[i + 1] : peek()) == '\n';
            boolean plain = escaped || (c == '\r' && !beforeFeed && syntax.loneReturnIsText());
            if (plain && hidden.indexOf(c) >= 0) {
                into[i] = (char) (FIRST_STAND_IN + hidden.indexOf(c));
            }
            // One escape covers both characters of a CR LF.
            escaped = escaped ? beforeFeed : c == syntax.escape();
        }
        return count;
    }

    private int peek() throws IOException {
        int next = text.read();
        if (next >= 0) {
            text.unread(next);
        }
        return next;
    }

    /** The value of a field that the parser has found in this text. */
    String unescape(String field) {
        StringBuilder value = new StringBuilder(field.length());
        for (int i = 0; i < field.length(); i++) {
            char c = field.charAt(i);
            if (c == syntax.escape() && i + 1 < field.length()) {
                c = field.charAt(++i);
                if (letterCodes && LETTERS.indexOf(c) >= 0) {
                    c = CODES.charAt(LETTERS.indexOf(c));
                } else if (Character.isLetterOrDigit(c) && c != syntax.escape()) {
                    value.append(syntax.escape());
                }
            }
            if (Character.isLowSurrogate(c) && (i == 0 || !Character.isHighSurrogate(field.charAt(i - 1)))) {
                c = hidden.charAt(c - FIRST_STAND_IN);
                hiddenLines += c == '\n' ? 1 : 0;
            }
            value.append(c);
        }
        return value.toString();
    }

    /** How many line ends the fields so far have held, which the parser could not count. */
    long hiddenLines() {
        return hiddenLines;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
