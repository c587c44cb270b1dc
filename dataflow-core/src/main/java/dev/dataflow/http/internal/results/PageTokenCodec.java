package dev.dataflow.http.internal.results;

import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.SecretScrubber;
import dev.dataflow.http.internal.Urls;
import dev.dataflow.value.JsonText;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a page's token into text that may be stored with a job, and back. */
final class PageTokenCodec {
    private static final Pattern CREDENTIAL =
            Pattern.compile("(?i)key|secret|sig|pass|auth|credential|session|token|code");
    private static final Pattern OF_PAGES = Pattern.compile("(?i)page|next|skip|continu|cursor");

    private PageTokenCodec() {}

    /**
     * Null if the token might give away a secret. A link is stored as its query alone, with the number of each
     * parameter that the first request has too in place of its text.
     */
    static @Nullable String of(Object token, RequestSpec first, @Nullable String authorization) {
        if (token instanceof Number) {
            return JsonText.write(token);
        }
        if (!(token instanceof URI link)) {
            return isSafe(token.toString(), first, authorization) ? JsonText.write(token) : null;
        }
        if (!Urls.withoutQuery(link).equals(Urls.withoutQuery(first.uri()))) {
            return null;
        }
        List<String> known = Urls.pairs(first.uri());
        List<Object> parts = new ArrayList<>();
        for (String pair : Urls.pairs(link)) {
            String name = Urls.nameOf(pair);
            boolean credential =
                    CREDENTIAL.matcher(name).find() && !OF_PAGES.matcher(name).find();
            if (known.contains(pair)) {
                parts.add(known.indexOf(pair));
            } else if (!credential && isSafe(Urls.decode(pair), first, authorization)) {
                parts.add(pair);
            } else {
                return null;
            }
        }
        return JsonText.write(parts);
    }

    /** @throws IndexOutOfBoundsException if the request has lost a parameter since */
    static @Nullable Object token(String bookmark, RequestSpec first) {
        Object stored = JsonText.MAPPER.readValue(bookmark, Object.class);
        if (!(stored instanceof List<?> parts)) {
            return stored instanceof Integer small ? (Object) small.longValue() : stored;
        }
        List<String> known = Urls.pairs(first.uri());
        return Urls.withPairs(
                first.uri(),
                parts.stream()
                        .map(part -> part instanceof Integer index ? known.get(index) : String.valueOf(part))
                        .toList());
    }

    private static boolean isSafe(String text, RequestSpec first, @Nullable String authorization) {
        return SecretScrubber.hide(text, first, authorization).equals(text);
    }
}
