package dev.dataflow.http;

import dev.dataflow.http.internal.RequestSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The URL, headers and body of a call. Each method returns a changed copy. Values are encoded for where they stand, and
 * one that cannot be sent rejects its item.
 */
public interface Request {
    /** A request to a URL that holds no data. A {@code user:password@} in it is sent as basic authentication. */
    static Request to(String url) {
        return RequestSpec.to(url);
    }

    /**
     * A request to a URL made of fixed texts with a value between each two. Values are percent-encoded, and can change
     * neither the host nor the depth of the path.
     */
    static Request fromPieces(List<String> literals, List<?> values) {
        return RequestSpec.fromPieces(literals, values);
    }

    /** As {@link #fromPieces}, with {@code {}} in the URL for each value. */
    static Request to(String url, @Nullable Object... values) {
        return fromPieces(List.of(url.split("\\{}", -1)), Arrays.asList(values));
    }

    /** Adds a query parameter. */
    Request query(String name, @Nullable Object value);

    /** Sets a header, whose value must be printable ASCII. */
    Request header(String name, @Nullable Object value);

    /** Sends a row, record, map, list or single value as JSON. */
    Request json(Object value);

    /** Sends the fields as an HTML form would. */
    Request form(Map<String, ?> fields);

    /** Sends the text in UTF-8. A {@code Content-Type} header takes the place of the type given here. */
    Request body(String text, String contentType);
}
