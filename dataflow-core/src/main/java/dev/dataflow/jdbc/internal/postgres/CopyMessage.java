package dev.dataflow.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.jdbc.internal.load.CopyBuffer;
import java.util.Arrays;

/** Reads one message of a binary COPY, as a {@link CopyBuffer} writes one. */
final class CopyMessage {
    private final byte[] bytes;
    private int at;

    CopyMessage(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Goes on by so many bytes, or back if that is negative. */
    CopyMessage skip(int count) {
        at += count;
        return this;
    }

    byte getByte() {
        return bytes[at++];
    }

    short getShort() {
        at += 2;
        return (short) (bytes[at - 2] << 8 | (bytes[at - 1] & 0xff));
    }

    int getInt() {
        at += 4;
        return bytes[at - 4] << 24
                | (bytes[at - 3] & 0xff) << 16
                | (bytes[at - 2] & 0xff) << 8
                | (bytes[at - 1] & 0xff);
    }

    long getLong() {
        return (long) getInt() << 32 | (getInt() & 0xffff_ffffL);
    }

    byte[] getBytes(int length) {
        at += length;
        return Arrays.copyOfRange(bytes, at - length, at);
    }

    String getText(int length) {
        at += length;
        return new String(bytes, at - length, length, UTF_8);
    }
}
