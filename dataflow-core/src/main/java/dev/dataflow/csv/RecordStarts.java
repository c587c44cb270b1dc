package dev.dataflow.csv;

import java.io.IOException;
import java.io.InputStream;

/**
 * Walks the bytes of a CSV file from record to record, by the parser's rules but without decoding or keeping anything.
 * Only a walk from the start can tell a line end in quotes from one between records, and count the lines.
 */
final class RecordStarts {

    private enum State {
        /** A quote here opens the field. */
        FIELD_START,
        /** A quote here is ordinary text. */
        UNQUOTED,
        QUOTED,
        /** After a quote that closes the field, unless another follows. */
        QUOTE_SEEN,
        CLOSED,
        /** On a line above the header, which is no CSV. */
        TITLE,
        /** The parser fails here, so nothing after it is known to be a record. */
        MALFORMED
    }

    private final InputStream in;
    private final byte delimiter;
    private final byte quote;
    private final boolean trim;
    private final long titleLines;
    private final byte[] buffer = new byte[1 << 16];
    private long bufferOffset;
    private int next;
    private int limit;
    private long line = 1;
    private State state;

    RecordStarts(InputStream in, long offset, char delimiter, char quote, boolean trim, long titleLines) {
        this.in = in;
        this.bufferOffset = offset;
        this.delimiter = (byte) delimiter;
        this.quote = (byte) quote;
        this.trim = trim;
        this.titleLines = titleLines;
        this.state = titleLines > 0 ? State.TITLE : State.FIELD_START;
    }

    long offset() {
        return bufferOffset + next;
    }

    long line() {
        return line;
    }

    /** Moves to the next record that begins at or after this byte, and returns false if there is none. */
    boolean advanceTo(long target) throws IOException {
        while (state != State.MALFORMED && hasMore()) {
            byte current = buffer[next++];
            if (current != '\n' && current != '\r') {
                state = after(current);
                skipText();
                continue;
            }
            if (current == '\r' && hasMore() && buffer[next] == '\n') {
                next++;
            }
            line++;
            if (state != State.QUOTED && line > titleLines) {
                state = State.FIELD_START;
                if (offset() >= target) {
                    return hasMore();
                }
            }
        }
        return false;
    }

    private State after(byte current) {
        boolean space = trim && current >= 0 && current <= ' ';
        return switch (state) {
            case TITLE, MALFORMED -> state;
            case QUOTED -> current == quote ? State.QUOTE_SEEN : state;
            case UNQUOTED -> current == delimiter ? State.FIELD_START : state;
            case FIELD_START -> {
                if (current == quote) {
                    yield State.QUOTED;
                }
                yield current == delimiter || space ? state : State.UNQUOTED;
            }
            case QUOTE_SEEN, CLOSED -> {
                if (current == quote && state == State.QUOTE_SEEN) {
                    yield State.QUOTED;
                }
                if (current == delimiter) {
                    yield State.FIELD_START;
                }
                yield space ? State.CLOSED : State.MALFORMED;
            }
        };
    }

    /** Passes over the bytes that cannot change the state. */
    private void skipText() {
        if (state == State.UNQUOTED || state == State.QUOTED) {
            byte end = state == State.QUOTED ? quote : delimiter;
            int i = next;
            while (i < limit && buffer[i] != end && buffer[i] != '\n' && buffer[i] != '\r') {
                i++;
            }
            next = i;
        }
    }

    private boolean hasMore() throws IOException {
        if (next == limit) {
            bufferOffset += limit;
            next = 0;
            limit = in.readNBytes(buffer, 0, buffer.length);
        }
        return next < limit;
    }
}
