package dev.dataflow.jdbc;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Bytes on their way to a bulk load. */
final class CopyBuffer {
    private static final int USUAL_SIZE = 64 * 1024;

    private ByteBuffer bytes = ByteBuffer.allocate(USUAL_SIZE);

    /** The buffer, with room for this many more bytes. */
    ByteBuffer room(int more) {
        if (bytes.remaining() < more) {
            bytes = ByteBuffer.allocate(Math.max(2 * bytes.capacity(), bytes.position() + more))
                    .put(bytes.flip());
        }
        return bytes;
    }

    /** Adds a field of the tab-separated format that both COPY and LOAD DATA read, and the character after it. */
    void putField(byte @Nullable [] field, char end) {
        if (field == null) {
            room(3).put((byte) '\\').put((byte) 'N').put((byte) end);
            return;
        }
        ByteBuffer out = room(2 * field.length + 1);
        int plainFrom = 0;
        for (int i = 0; i < field.length; i++) {
            byte b = field[i];
            if (b == '\\' || b == '\t' || b == '\n' || b == '\r') {
                out.put(field, plainFrom, i - plainFrom).put((byte) '\\');
                out.put((byte) (b == '\t' ? 't' : b == '\n' ? 'n' : b == '\r' ? 'r' : '\\'));
                plainFrom = i + 1;
            }
        }
        out.put(field, plainFrom, field.length - plainFrom).put((byte) end);
    }

    byte[] array() {
        return bytes.array();
    }

    int size() {
        return bytes.position();
    }

    void clear() {
        bytes.clear();
    }
}
