package dev.dataflow.csv.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Walks the bytes of a CSV file from record to record, by the parser's rules but without decoding or keeping anything.
 * Only a walk from the start can tell a line end in quotes from one between records, and count the lines.
 */
final class CsvRecordScanner {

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
    private final byte[] delimiter;
    private final int quote;
    private final int escape;
    private final boolean loneReturnIsText;
    private final boolean trim;
    private final long titleLines;
    private final byte[] buffer = new byte[1 << 16];
    private long bufferOffset;
    private int next;
    private int limit;
    private long line = 1;
    private State state;

    CsvRecordScanner(InputStream in, long offset, CsvSyntax syntax, boolean trim, long titleLines) {
        this.in = in;
        this.bufferOffset = offset;
        this.delimiter = syntax.delimiter().getBytes(StandardCharsets.US_ASCII);
        this.quote = syntax.quote();
        this.escape = syntax.escape();
        this.loneReturnIsText = syntax.loneReturnIsText();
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
                state = current == escape && state != State.TITLE ? afterEscape() : after(current);
                skipText();
                continue;
            }
            if (current == '\r' && !skipFeed() && loneReturnIsText && state != State.TITLE) {
                state = afterText();
                continue;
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

    private boolean skipFeed() throws IOException {
        boolean feed = hasMore() && buffer[next] == '\n';
        next += feed ? 1 : 0;
        return feed;
    }

    private State afterEscape() throws IOException {
        if (hasMore()) {
            byte escaped = buffer[next++];
            line += escaped == '\n' || (escaped == '\r' && skipFeed()) ? 1 : 0;
        }
        return afterText();
    }

    private State afterText() {
        return switch (state) {
            case FIELD_START -> State.UNQUOTED;
            case QUOTE_SEEN, CLOSED -> State.MALFORMED;
            default -> state;
        };
    }

    /** Whether the delimiter begins with this byte; the rest of it is then passed over. */
    private boolean skipDelimiter(byte current) throws IOException {
        int rest = delimiter.length - 1;
        boolean found = current == delimiter[0]
                && (rest == 0
                        || (has(rest) && Arrays.equals(buffer, next, next + rest, delimiter, 1, delimiter.length)));
        next += found ? rest : 0;
        return found;
    }

    private State after(byte current) throws IOException {
        boolean space = trim && current >= 0 && current <= ' ';
        return switch (state) {
            case TITLE, MALFORMED -> state;
            case QUOTED -> current == quote ? State.QUOTE_SEEN : state;
            case UNQUOTED -> skipDelimiter(current) ? State.FIELD_START : state;
            case FIELD_START -> {
                if (current == quote) {
                    yield State.QUOTED;
                }
                yield skipDelimiter(current) || space ? state : State.UNQUOTED;
            }
            case QUOTE_SEEN, CLOSED -> {
                if (current == quote && state == State.QUOTE_SEEN) {
                    yield State.QUOTED;
                }
                if (skipDelimiter(current)) {
                    yield State.FIELD_START;
                }
                yield space ? State.CLOSED : State.MALFORMED;
            }
        };
    }

    /** Passes over the bytes that cannot change the state. */
    private void skipText() {
        if (state == State.UNQUOTED || state == State.QUOTED) {
            int end = state == State.QUOTED ? quote : delimiter[0];
            int i = next;
            while (i < limit && buffer[i] != end && buffer[i] != escape && buffer[i] != '\n' && buffer[i] != '\r') {
                i++;
            }
            next = i;
        }
    }

    private boolean hasMore() throws IOException {
        return next < limit || has(1);
    }

    private boolean has(int count) throws IOException {
        if (limit - next < count) {
            System.arraycopy(buffer, next, buffer, 0, limit - next);
            bufferOffset += next;
            limit -= next;
            next = 0;
            limit += in.readNBytes(buffer, limit, buffer.length - limit);
        }
        return limit - next >= count;
    }
}
