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
public final class StrictText extends Reader {
    private static final int BUFFER = 1 << 16;

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER).flip();
    private final CharBuffer chars = CharBuffer.allocate(BUFFER).flip();
    private boolean ended;

    /** A byte-order mark overrides the stated character set, and is no part of the text. */
    public StrictText(InputStream source, Charset stated) throws IOException {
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
        chars.clear();
        while (decoder.decode(bytes, chars, ended).isUnderflow() && !ended) {
            refill();
        }
        return chars.flip().toString();
    }

    /** The failure to report when bytes on this line do not fit. */
    public DataflowException misfit(String file, long line) {
        return new DataflowException(("%s, line %d: the text is not valid %s. Set the option encoding to the one that"
                        + " the file was saved in, such as windows-1252.")
                .formatted(file, line, charset().name()));
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (!chars.hasRemaining() && !decodeMore()) {
            return -1;
        }
        int count = Math.min(length, chars.remaining());
        chars.get(into, offset, count);
        return count;
    }

    private boolean decodeMore() throws IOException {
        CoderResult result = decoder.decode(bytes, chars.clear(), ended);
        while (chars.position() == 0 && result.isUnderflow() && !ended) {
            refill();
            result = decoder.decode(bytes, chars, ended);
        }
        if (!chars.flip().hasRemaining() && result.isError()) {
            result.throwException();
        }
        return chars.hasRemaining();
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
