package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.http.Request;
import dev.dataflow.value.JsonText;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Request} holds, and how it changes when a server redirects or pages it.
 *
 * @param home the origin that the user named, which alone is given their headers and credentials
 * @param headers by name in lower case
 */
public record RequestSpec(
        URI uri,
        String home,
        Map<String, Field> headers,
        @Nullable Body body) implements Request {
    private static final String FORM = "application/x-www-form-urlencoded";

    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t -~]*");
    private static final Set<String> CLIENTS_OWN = Set.of("connection", "content-length", "expect", "host", "upgrade");

    public record Field(String name, String value) {}

    public record Body(String text, String type) {}

    public static RequestSpec to(String url) {
        return fromPieces(List.of(url), List.of());
    }

    public static RequestSpec fromPieces(List<String> literals, List<?> values) {
        if (literals.size() != values.size() + 1) {
            throw new DataflowException("The URL has %d places for values, but was given %d."
                    .formatted(literals.size() - 1, values.size()));
        }
        URI uri = Urls.build(literals, values);
        RequestSpec request = new RequestSpec(uri, Urls.origin(uri), Map.of(), null);
        String user = uri.getUserInfo();
        return user == null ? request : request.at(uri).header("Authorization", BasicAuth.header(user));
    }

    @Override
    public RequestSpec query(String name, @Nullable Object value) {
        List<String> pairs = new ArrayList<>(Urls.pairs(uri));
        pairs.add(Urls.pair(name, value));
        return new RequestSpec(Urls.withPairs(uri, pairs), home, headers, body);
    }

    @Override
    public RequestSpec header(String name, @Nullable Object value) {
        String key = name.toLowerCase(Locale.ROOT);
        if (!HEADER_NAME.matcher(name).matches()) {
            throw new DataflowException("A header's name is not valid. Give the name alone, with no colon or space.");
        }
        if (CLIENTS_OWN.contains(key)) {
            throw new DataflowException("The HTTP client sets the header '%s' itself. Remove it.".formatted(name));
        }
        String text = Urls.text(value, "The header '" + name + "'");
        if (!fitsHeader(text)) {
            throw new RejectedItemException(("The value of the header '%s' holds a line break or another character"
                            + " that is not printable ASCII. Send it in the URL or the body.")
                    .formatted(name));
        }
        Map<String, Field> changed = new LinkedHashMap<>(headers);
        changed.put(key, new Field(name, text));
        return new RequestSpec(uri, home, changed, body);
    }

    @Override
    public RequestSpec json(Object value) {
        return body(JsonText.write(value), "application/json");
    }

    @Override
    public RequestSpec form(Map<String, ?> fields) {
        String text = fields.entrySet().stream()
                .map(field -> Urls.pair(field.getKey(), field.getValue()))
                .collect(Collectors.joining("&"));
        return body(text, FORM);
    }

    @Override
    public RequestSpec body(String text, String contentType) {
        return new RequestSpec(uri, home, headers, new Body(text, contentType));
    }

    static boolean fitsHeader(String value) {
        return HEADER_VALUE.matcher(value).matches();
    }

    /** This request, sent on to where a server pointed. */
    public RequestSpec at(URI target) {
        return new RequestSpec(Urls.withPairs(target, Urls.pairs(target)), home, headers, body);
    }

    public RequestSpec withoutBody() {
        Map<String, Field> kept = new LinkedHashMap<>(headers);
        kept.keySet().removeIf(name -> name.startsWith("content-") || name.equals("digest"));
        return new RequestSpec(uri, home, kept, null);
    }

    public boolean isHome() {
        return home.equals(Urls.origin(uri));
    }

    /** The origin alone, because the rest may hold secrets. */
    @Override
    public String toString() {
        return Urls.origin(uri);
    }
}
