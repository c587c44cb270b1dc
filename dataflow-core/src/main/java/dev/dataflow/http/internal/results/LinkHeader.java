package dev.dataflow.http.internal.results;

import dev.dataflow.http.internal.ServerResponse;
import dev.dataflow.http.internal.Urls;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the Link header (RFC 8288). */
final class LinkHeader {
    private static final String QUOTED = "(?:[^\"\\\\]++|\\\\.)*+";
    private static final Pattern LINK = Pattern.compile("<([^<>]*+)>((?:[^<\"]++|\"" + QUOTED + "\")*+)");
    private static final Pattern PARAMETER =
            Pattern.compile(";\\s*([^\\s=;,]+)\\s*=\\s*(?:\"(" + QUOTED + ")\"|([^\\s;,]*))");

    private LinkHeader() {}

    /** Where the page after this answer is, as the server has written it. */
    static @Nullable String next(ServerResponse response) {
        URI page = response.request().uri();
        Matcher link = LINK.matcher(String.join(",", response.headers().allValues("Link")));
        while (link.find()) {
            Map<String, String> parameters = parameters(link.group(2));
            // An anchor makes it the link of another resource, or of a part of this one.
            String anchor = parameters.getOrDefault("anchor", "");
            boolean ofThisPage = anchor.isEmpty() || (!anchor.contains("#") && page.equals(Urls.resolve(page, anchor)));
            if (ofThisPage
                    && Stream.of(parameters.getOrDefault("rel", "").split("\\s+"))
                            .anyMatch("next"::equalsIgnoreCase)) {
                return link.group(1);
            }
        }
        return null;
    }

    private static Map<String, String> parameters(String text) {
        Map<String, String> parameters = new HashMap<>();
        for (Matcher found = PARAMETER.matcher(text); found.find(); ) {
            parameters.putIfAbsent(
                    found.group(1).toLowerCase(Locale.ROOT),
                    Objects.requireNonNullElse(found.group(2), found.group(3)));
        }
        return parameters;
    }
}
