package dev.dataflow.jdbc.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.internal.AsciiText;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing byte buffer in which rows are encoded for COPY or LOAD DATA. A ByteBuffer is slow until late in a short run. */
public final class CopyBuffer {
    private static final byte[] NO_BYTES = {};

    private byte[] bytes;
    private int size;

    public CopyBuffer() {
        this(1024);
    }

    /** One that never has to grow leaves less for the JIT compiler to copy into each caller. */
    public CopyBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    public CopyBuffer putByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public CopyBuffer putShort(int value) {
        reserve(2);
        bytes[size] = (byte) (value >> 8);
        bytes[size + 1] = (byte) value;
        size += 2;
        return this;
    }

    public CopyBuffer putInt(int value) {
        reserve(4);
        bytes[size] = (byte) (value >> 24);
        bytes[size + 1] = (byte) (value >> 16);
        bytes[size + 2] = (byte) (value >> 8);
        bytes[size + 3] = (byte) value;
        size += 4;
        return this;
    }

    public CopyBuffer putLong(long value) {
        return putInt((int) (value >> 32)).putInt((int) value);
    }

    public CopyBuffer put(byte[] more) {
        reserve(more.length);
        System.arraycopy(more, 0, bytes, size, more.length);
        size += more.length;
        return this;
    }

    /** Adds a field of the tab-separated format that both COPY and LOAD DATA read, and the character after it. */
    public void putField(@Nullable String field, char end) {
        if (field == null) {
            putByte('\\').putByte('N').putByte(end);
            return;
        }
        byte[] text = field.getBytes(UTF_8);
        reserve(2 * text.length + 1);
        byte[] into = bytes;
        int at = size;
        for (byte b : text) {
            if (b == '\\' || b == '\t' || b == '\n' || b == '\r') {
                into[at++] = '\\';
                into[at++] = (byte) (b == '\t' ? 't' : b == '\n' ? 'n' : b == '\r' ? 'r' : '\\');
            } else {
                into[at++] = b;
            }
        }
        into[at] = (byte) end;
        size = at + 1;
    }

    /** Adds the field and the character after it, if it is a number or a date that {@link AsciiText} spells. */
    public boolean putIfNumberOrDate(Object field, char end) {
        reserve(AsciiText.LONGEST + 1);
        int after = AsciiText.put(field, bytes, size);
        if (after >= 0) {
            bytes[after] = (byte) end;
            size = after + 1;
        }
        return after >= 0;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
    }

    /** Gives the content, and forgets it. */
    public byte[] take() {
        byte[] content = size == 0 ? NO_BYTES : Arrays.copyOf(bytes, size);
        size = 0;
        return content;
    }

    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }
}
