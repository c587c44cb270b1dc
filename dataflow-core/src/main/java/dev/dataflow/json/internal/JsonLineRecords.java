package dev.dataflow.json.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.file.internal.SkippedList;
import dev.dataflow.file.internal.StrictTextReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;

/** The records of JSON Lines. One parser takes line after line while each is an object. Any other line is parsed alone, so that a bad one costs no other. */
final class JsonLineRecords implements JsonRecords {
    private final String file;
    private final StrictTextReader text;
    private final RunContext context;
    private final SkippedList blankLines = new SkippedList();
    private final JsonValues values;
    private char[] buffer = new char[1 << 16];
    private int start;
    private int end;
    private long line;
    private boolean afterCarriageReturn;
    /** Where the buffer's last whole line ends. */
    private int wholeEnd;
    /** Parses the whole lines in the buffer, and stands at {@code start}. */
    private @Nullable JsonParser shared;

    private int sharedStart;
    private long linesBeforeShared;

    JsonLineRecords(String file, StrictTextReader text, JsonValues values, RunContext context) {
        this.context = context;
        this.file = file;
        this.text = text;
        this.values = values;
    }

    @Override
    public @Nullable Entry next() throws IOException {
        Entry entry = start < wholeEnd ? nextPlain() : null;
        if (entry != null) {
            return entry;
        }
        if (shared != null) {
            shared.close();
            shared = null;
        }
        return nextAlone();
    }

    /** Returns null, and takes nothing, unless the next line is a sound object with nothing after it. */
    private @Nullable Entry nextPlain() {
        if (afterCarriageReturn && buffer[start] == '\n') {
            start++;
        }
        afterCarriageReturn = false;
        if (start == wholeEnd || buffer[start] != '{') {
            return null;
        }
        if (shared == null) {
            shared = JsonValues.FACTORY.createParser(ObjectReadContext.empty(), buffer, start, wholeEnd - start);
            sharedStart = start;
            linesBeforeShared = line;
        }
        Object value;
        try {
            shared.nextToken();
            value = values.readRecord(shared);
        } catch (JacksonException | NumberFormatException e) {
            return null;
        }
        TokenStreamLocation after = shared.currentLocation();
        int lineEnd = sharedStart + (int) after.getCharOffset();
        while (buffer[lineEnd] == ' ' || buffer[lineEnd] == '\t') {
            lineEnd++;
        }
        if (linesBeforeShared + after.getLineNr() != line + 1
                || !isLineEnd(buffer[lineEnd])
                || values.repeatedKey() != null) {
            return null;
        }
        afterCarriageReturn = buffer[lineEnd] == '\r';
        start = lineEnd + 1;
        return Entry.of(value, values, ++line, null);
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }

    private @Nullable Entry nextAlone() throws IOException {
        for (int length = lineLength(); length >= 0; length = lineLength()) {
            int from = start;
            char ending = from + length < end ? buffer[from + length] : 0;
            boolean restOfLineEnd = afterCarriageReturn && length == 0 && ending == '\n';
            afterCarriageReturn = ending == '\r';
            start = Math.min(end, from + length + 1);
            if (!restOfLineEnd) {
                line++;
                Entry entry = parse(file, buffer, from, length, line, values);
                if (line == 1 && entry != null && entry.text().matches("(?s)\\s*\\[\\s*(\\{.*)?")) {
                    throw new DataflowException(file
                            + " holds a JSON array, not JSON Lines. Name it .json, or set the option format to json.");
                }
                if (entry == null) {
                    blankLines.add(Long.toString(line));
                    continue;
                }
                if (ending == 0) {
                    context.notice("end of " + file, StrictTextReader.openLineNotice(file, line));
                }
                return entry;
            }
        }
        if (!blankLines.isEmpty()) {
            context.notice(
                    "blank lines in " + file, "%s: passed over line %s, with no value.".formatted(file, blankLines));
        }
        return null;
    }

    /** Returns null for a blank line. */
    static @Nullable Entry parse(String file, char[] chars, int from, int length, long line, JsonValues values) {
        try (JsonParser parser = JsonValues.FACTORY.createParser(ObjectReadContext.empty(), chars, from, length)) {
            if (parser.nextToken() == null) {
                return null;
            }
            Object value = values.readRecord(parser);
            if (parser.nextToken() != null) {
                String fault = "The line holds more than one value. Put each on a line of its own.";
                return Entry.bad(fault, new String(chars, from, length), line);
            }
            return Entry.of(value, values, line, values.repeatedKey() == null ? null : new String(chars, from, length));
        } catch (StreamConstraintsException e) {
            throw JsonValues.pastLimit(file, line, e);
        } catch (JacksonException | NumberFormatException e) {
            String reason = e instanceof JacksonException json ? JsonValues.explain(json) : "a number is out of range";
            return Entry.bad("The line is not valid JSON: " + reason + ".", new String(chars, from, length), line);
        }
    }

    /** Brings the next line into the buffer, at {@code start}; -1 at the end of the file. */
    private int lineLength() throws IOException {
        int length = 0;
        do {
            for (; start + length < end; length++) {
                if (isLineEnd(buffer[start + length])) {
                    return length;
                }
            }
        } while (fill());
        return length == 0 ? -1 : length;
    }

    private boolean fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
        } else if (end >= JsonValues.MAX_RECORD) {
            throw JsonValues.pastLimit(file, line + 1, null);
        } else if (end == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * end, JsonValues.MAX_RECORD));
        }
        try {
            int count = text.read(buffer, end, buffer.length - end);
            int before = end;
            end += Math.max(count, 0);
            wholeEnd = end;
            while (wholeEnd > before && !isLineEnd(buffer[wholeEnd - 1])) {
                wholeEnd--;
            }
            wholeEnd = wholeEnd > before ? wholeEnd : 0;
            return count >= 0;
        } catch (CharacterCodingException e) {
            throw text.misfit(file, line + 1);
        }
    }
}
