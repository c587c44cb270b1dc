package dev.dataflow.http.internal.results;

import dev.dataflow.RejectedItemException;
import dev.dataflow.http.internal.CallSettings;
import dev.dataflow.http.internal.JsonPaths;
import dev.dataflow.http.internal.ServerResponse;
import dev.dataflow.json.internal.JsonValues;
import dev.dataflow.value.RecordLimit;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;

/** The results in one answer, parsed one at a time, and the fields around them. */
final class ResultPage {
    private static final List<String> USUAL_KEYS = List.of("result", "results");

    final ServerResponse response;

    /** The body's fields other than the results. */
    final Map<String, @Nullable Object> envelope = new LinkedHashMap<>();

    private final @Nullable String path;
    private final List<String> keys;
    private final boolean paged;
    private final JsonValues values = new JsonValues();

    /** The objects that the parser is inside while it streams the results, innermost first. */
    private final Deque<Map<String, @Nullable Object>> around = new ArrayDeque<>();

    private final JsonParser parser;
    private Iterator<?> held = Collections.emptyIterator();
    private boolean streaming;

    private long envelopeSize;
    private @Nullable String envelopeRepeats;
    private @Nullable String repeatedKey;
    private @Nullable Object current;
    private @Nullable JsonToken ahead;
    private boolean lines;
    private Shape shape = Shape.LIST;

    /** What stands where the results should be. */
    enum Shape {
        LIST,
        /** The body is itself a result, or several as in JSON Lines. */
        RECORDS,
        NULL,
        EMPTY_BODY,
        EMPTY_OBJECT,
        MISSING
    }

    ResultPage(ServerResponse response, CallSettings options) throws IOException {
        this.response = response;
        this.path = options.resultsAt;
        this.keys = path == null ? List.of() : List.of(path.split("\\.", -1));
        this.paged = options.paging != null;
        this.parser = response.parser();
    }

    /** Moves to the first result. */
    void start() {
        JsonToken token = parser.nextToken();
        if (token == null) {
            shape = Shape.EMPTY_BODY;
        } else if (token == JsonToken.START_OBJECT) {
            streaming = seek(envelope, 0);
            if (!streaming) {
                hold(envelope);
            }
        } else if (token == JsonToken.START_ARRAY && path == null) {
            streaming = true;
        } else {
            hold(values.read(parser));
        }
    }

    /** Reads an object's fields up to the array of results, and says whether it was reached. */
    private boolean seek(Map<String, @Nullable Object> object, int depth) {
        around.push(object);
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            JsonToken token = parser.nextToken();
            boolean onPath = path == null ? USUAL_KEYS.contains(key) : key.equals(keys.get(depth));
            boolean last = depth >= keys.size() - 1;
            if (onPath && last && token == JsonToken.START_ARRAY) {
                return true;
            }
            if (onPath && !last && token == JsonToken.START_OBJECT) {
                Map<String, @Nullable Object> inner = new LinkedHashMap<>();
                object.put(key, inner);
                if (seek(inner, depth + 1)) {
                    return true;
                }
            } else {
                keep(object, key);
            }
        }
        around.pop();
        return false;
    }

    private void keep(Map<String, @Nullable Object> object, String key) {
        boolean known = object.containsKey(key);
        object.put(key, values.read(parser));
        if (known || values.repeatedKey() != null) {
            envelopeRepeats = known ? key : values.repeatedKey();
        }
        envelopeSize += key.length() + values.size();
        if (envelopeSize > JsonValues.MAX_RECORD) {
            throw new StreamConstraintsException("The object is too large");
        }
    }

    /** Finds the results in a body that was read whole, because it has no array where one could be streamed. */
    private void hold(@Nullable Object root) {
        repeatedKey = envelopeRepeats;
        Object found = root;
        if (path != null) {
            found = JsonPaths.find(root, path);
        } else if (JsonPaths.find(root, "results") == null || (paged && JsonPaths.find(root, "result") == null)) {
            // Go and others write an empty list as null.
            found = null;
        } else if (paged) {
            found = JsonPaths.MISSING;
        } else {
            shape = Shape.RECORDS;
            ahead = parser.nextToken();
            lines = ahead != null;
        }
        if (found == null) {
            shape = Shape.NULL;
        } else if (JsonPaths.MISSING.equals(found) || (paged && !(found instanceof List || found instanceof Map))) {
            shape = Map.of().equals(root) ? Shape.EMPTY_OBJECT : Shape.MISSING;
        } else {
            held = (found instanceof List<?> list ? list : List.of(found)).iterator();
        }
    }

    void requireResults() {
        if (shape == Shape.MISSING) {
            throw fault("has no %s. State the path of its results.%s"
                    .formatted(path == null ? "array 'result' or 'results'" : "'" + path + "'", response.quote()));
        }
    }

    /** Moves to the next result; after the last, the {@link #envelope} is complete. */
    boolean advance() {
        if (held.hasNext()) {
            current = held.next();
            return true;
        }
        JsonToken token = ahead == null ? parser.nextToken() : ahead;
        ahead = null;
        if (streaming && token == JsonToken.END_ARRAY) {
            streaming = false;
            readRest();
            token = parser.nextToken();
        }
        if (token == null) {
            return false;
        }
        if (!streaming && shape != Shape.RECORDS) {
            throw fault("goes on after the end of its JSON.");
        }
        current = values.read(parser);
        repeatedKey = values.repeatedKey();
        return true;
    }

    private void readRest() {
        for (boolean innermost = true; !around.isEmpty(); innermost = false) {
            Map<String, @Nullable Object> object = around.pop();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                boolean again = path == null ? USUAL_KEYS.contains(key) : key.equals(keys.get(keys.size() - 1));
                if (parser.nextToken() == JsonToken.START_ARRAY && innermost && again) {
                    throw fault(
                            "has a second array of results, '%s'. State the path of the one to read.".formatted(key));
                }
                keep(object, key);
            }
        }
    }

    @Nullable
    Object current() {
        return current;
    }

    /** A key that the current result has twice, so that one of its values would be lost. */
    @Nullable
    String repeatedKey() {
        return repeatedKey;
    }

    int size() {
        return values.size();
    }

    Shape shape() {
        return shape;
    }

    /** What the fields that have been read say about the results. */
    PageEnvelope signs() {
        return new PageEnvelope(response, lines ? Map.of() : envelope, keys);
    }

    RejectedItemException fault(String what) {
        return fault(response, what);
    }

    static RejectedItemException fault(ServerResponse response, String what) {
        return new RejectedItemException(
                "%s answered %d, but the body %s".formatted(response.request(), response.status(), what));
    }

    /** Describes a body that cannot be read. The cause is left out, since it quotes the body as it is. */
    static RejectedItemException unreadable(ServerResponse response, Exception cause) {
        if (cause instanceof StreamConstraintsException) {
            return fault(
                    response,
                    ("holds a result past a limit: %s, %d levels of nesting, or 1000 digits in a number. If it"
                                    + " is an object around the results, state their path.")
                            .formatted(RecordLimit.describe(), JsonValues.MAX_DEPTH));
        }
        if (cause instanceof JacksonException json && json.getLocation() != null) {
            // The word that Jackson quotes may be the start of a secret, and its advice is for programmers.
            String why = json.getOriginalMessage()
                    .replaceFirst("^Unrecognized token .*", "Text without quotes")
                    .replaceFirst("^Invalid UTF-8 .*", "Not UTF-8, and no other charset is stated")
                    .replaceFirst("(?s)(: | \\(for |\n).*", "");
            TokenStreamLocation at = json.getLocation();
            return fault(
                    response,
                    "is not valid JSON at line %d, column %d: %s.%s"
                            .formatted(at.getLineNr(), at.getColumnNr(), response.hideSecrets(why), response.quote()));
        }
        Throwable root = Objects.requireNonNullElse(cause.getCause(), cause);
        return fault(
                response, "cannot be read: %s.".formatted(response.hideSecrets(String.valueOf(root.getMessage()))));
    }

    void close() {
        parser.close();
    }
}
