package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Decodes text, and throws a {@link java.nio.charset.CharacterCodingException} at bytes that do not fit. Unlike an
 * {@code InputStreamReader}, it first delivers all the text before them, so that the parser knows their line.
 */
public final class StrictTextReader extends Reader {
    private static final int BUFFER = 1 << 16;
    private static final int WINDOW = 128;

    /** Ctrl-Z, with which DOS programs and mainframe transfers end a file. */
    private static final char END_MARK = 0x1a;

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER).flip();
    private final CharBuffer chars = CharBuffer.allocate(BUFFER).flip();
    private boolean ended;
    private char last = '\n';

    /** How many characters past the buffer's limit are held back, because they may be the end mark. */
    private int held;

    /** A byte-order mark overrides the stated character set, and is no part of the text. */
    public StrictTextReader(InputStream source, Charset stated) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(source)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        this.in = marked;
        this.decoder = (marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : stated).newDecoder();
    }

    public Charset charset() {
        return decoder.charset();
    }

    /** The text's beginning, up to 64 K characters or to bytes that do not fit. Call it before reading. */
    public String preview() throws IOException {
        decodeMore(BUFFER);
        return chars.toString();
    }

    /** Once all is read: whether the last line has no line end. */
    public boolean endsInOpenLine() {
        return !isLineEnd(last);
    }

    /** Once all is read: whether a Ctrl-Z followed the text. */
    public boolean endsInMark() {
        return held > 0;
    }

    /** What to report if this line is the last, and has no line end. */
    public static String openLineNotice(String file, long line) {
        return "%s, line %d: the last line has no line end, so the file may be cut short. Check that it is whole."
                .formatted(file, line);
    }

    /** The failure to report when bytes on this line do not fit. */
    public DataflowException misfit(String file, long line) {
        return new DataflowException(("%s, line %d: the text is not valid %s. Set the option encoding to the one that"
                        + " the file was saved in, such as windows-1252.")
                .formatted(file, line, charset().name()));
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (!chars.hasRemaining()) {
            CoderResult result = decodeMore(1);
            if (!chars.hasRemaining()) {
                if (result.isError()) {
                    result.throwException();
                }
                return -1;
            }
        }
        int count = Math.min(length, chars.remaining());
        chars.get(into, offset, count);
        return count;
    }

    /** Decodes at least so many characters, if the text has them. */
    private CoderResult decodeMore(int wanted) throws IOException {
        chars.limit(chars.limit() + held).compact();
        CoderResult result = decode();
        while (result.isUnderflow() && !ended && markStart() < wanted) {
            refill();
            result = decode();
        }
        int end = markStart();
        if (result.isError() || (result.isOverflow() && end == 0)) {
            end = chars.position();
        }
        held = chars.position() - end;
        chars.flip().limit(end);
        last = end > 0 ? chars.get(end - 1) : last;
        return result;
    }

    /** The JDK's decoders take ASCII many times as fast as other text, but only up to a call's first other character. */
    private CoderResult decode() {
        int limit = bytes.limit();
        for (int stop = bytes.position() + WINDOW; stop < limit; stop += WINDOW) {
            CoderResult result = decoder.decode(bytes.limit(stop), chars, false);
            if (!result.isUnderflow()) {
                bytes.limit(limit);
                return result;
            }
        }
        return decoder.decode(bytes.limit(limit), chars, ended);
    }

    /**
     * Where the decoded text ends if no more follows. A Ctrl-Z ends it as the last character, or on the last line of its
     * own; before a line end, it is part of a value.
     */
    private int markStart() {
        char[] text = chars.array();
        int start = chars.position();
        for (int i = start - 1; i >= 0 && (text[i] == END_MARK || isLineEnd(text[i])); i--) {
            if (text[i] == END_MARK && (i + 1 == start || isLineEnd(i == 0 ? last : text[i - 1]))) {
                start = i;
            }
        }
        return start;
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }

    private void refill() throws IOException {
        bytes.compact();
        int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
        ended = count < 0;
        bytes.position(bytes.position() + Math.max(count, 0)).flip();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
