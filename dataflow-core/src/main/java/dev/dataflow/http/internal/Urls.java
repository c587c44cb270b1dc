package dev.dataflow.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.value.Values;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds and takes apart URLs. Any part of one but its origin may be a secret, so no message quotes more. */
public final class Urls {
    private static final Pattern ROOT = Pattern.compile("(?i)https?://[^/?#]+");
    private static final Pattern NEEDS_ENCODING = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?#%-]+|%(?!\\p{XDigit}{2})");
    private static final Pattern NAMES_NOTHING = Pattern.compile("(?i)(\\.|%2e){0,2}");

    private Urls() {}

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public static String decode(String encoded) {
        return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
    }

    /** Encodes what people and servers leave unencoded although a URL cannot hold it, such as spaces and brackets. */
    private static String tidy(String text) {
        return NEEDS_ENCODING.matcher(text).replaceAll(found -> encode(found.group()));
    }

    private static String tidyAfterRoot(String url) {
        Matcher root = ROOT.matcher(url);
        return root.lookingAt() ? root.group() + tidy(url.substring(root.end())) : tidy(url);
    }

    static URI build(List<String> literals, List<?> values) {
        String start = literals.get(0).stripLeading();
        Matcher root = ROOT.matcher(start);
        if (!values.isEmpty() && (!root.lookingAt() || root.end() == start.length())) {
            throw new DataflowException("Data cannot choose the scheme, host or port of a URL. Start the URL with"
                    + " fixed text such as https://example.com/.");
        }
        StringBuilder url = new StringBuilder(tidyAfterRoot(values.isEmpty() ? start.strip() : start));
        List<Integer> inPath = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            if (url.indexOf("#") >= 0) {
                throw new DataflowException("What follows '#' in a URL is not sent. Write the '#' as %23.");
            }
            if (url.indexOf("?") < 0) {
                inPath.add(url.length());
            }
            url.append(encode(text(values.get(i), "Value " + (i + 1) + " of the URL")));
            url.append(tidy(literals.get(i + 1)));
        }
        inPath.forEach(place -> checkSegment(url, place));
        URI uri = parse(url.toString());
        if (uri == null) {
            throw new DataflowException("The URL is not valid. Write it as https://host/path, with no '_' in the"
                    + " host's name, and percent-encode any of @ / ? # in a password.");
        }
        return uri;
    }

    static String text(@Nullable Object value, String place) {
        if (value == null) {
            throw new RejectedItemException(place + " is null, but needs a value.");
        }
        return Values.text(value);
    }

    /** No encoding protects these: {@code /users/} and {@code /users/..} are other resources than any user. */
    private static void checkSegment(StringBuilder url, int place) {
        int end = place;
        while (end < url.length() && "/?#".indexOf(url.charAt(end)) < 0) {
            end++;
        }
        String segment = url.substring(url.lastIndexOf("/", place - 1) + 1, end);
        if (NAMES_NOTHING.matcher(segment).matches()) {
            throw new RejectedItemException(
                    "'%s' cannot be a segment of a URL's path: the call would go to another resource."
                            .formatted(segment));
        }
    }

    /** The URL without its fragment, or null if it is not one that can be called. */
    private static @Nullable URI parse(String url) {
        int fragment = url.indexOf('#');
        try {
            URI uri = new URI(fragment < 0 ? url : url.substring(0, fragment));
            return ROOT.matcher(url).lookingAt() && uri.getHost() != null && uri.getPort() <= 0xFFFF ? uri : null;
        } catch (URISyntaxException e) {
            return null;
        }
    }

    /** Where a redirect or a next link leads, or null if that cannot be called. */
    public static @Nullable URI resolve(URI base, String reference) {
        String target = tidyAfterRoot(reference.strip());
        try {
            // URI.resolve drops the last segment of the path when it is given a query alone.
            return parse(
                    target.startsWith("?")
                            ? withoutQuery(base) + target
                            : URI.create(withoutQuery(base)).resolve(target).toString());
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    static String origin(URI uri) {
        String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
        boolean usualPort = uri.getPort() < 0 || uri.getPort() == (scheme.equals("https") ? 443 : 80);
        return scheme + "://" + uri.getHost().toLowerCase(Locale.ROOT) + (usualPort ? "" : ":" + uri.getPort());
    }

    public static String withoutQuery(URI uri) {
        return origin(uri) + (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath());
    }

    /** The query's {@code name=value} pairs, still encoded. */
    public static List<String> pairs(URI uri) {
        String query = uri.getRawQuery();
        return query == null || query.isEmpty() ? List.of() : List.of(query.split("&", -1));
    }

    static String pair(String name, @Nullable Object value) {
        return encode(name) + "=" + encode(text(value, "The parameter '" + name + "'"));
    }

    public static String nameOf(String pair) {
        return decode(pair.split("=", 2)[0]);
    }

    public static String valueOf(String pair) {
        return pair.substring(pair.indexOf('=') + 1);
    }

    /** The URL with this query, and without a user and password. */
    public static URI withPairs(URI uri, List<String> pairs) {
        return URI.create(withoutQuery(uri) + (pairs.isEmpty() ? "" : "?" + String.join("&", pairs)));
    }
}
