package dev.dataflow.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of a server's text whatever the request held that could be a secret, since servers repeat what they were
 * sent. Nobody says which parts are secret, so all count that are long enough to be.
 */
final class Secrets {
    private static final int SHORTEST_VALUE = 4;
    private static final int SHORTEST_SEGMENT = 8;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s;,=\"]+");

    private Secrets() {}

    static String hide(String text, Request request, @Nullable String authorization) {
        List<String> secrets = new ArrayList<>();
        Urls.pairs(request.uri).forEach(pair -> addEncoded(secrets, Urls.valueOf(pair)));
        Stream.of(request.uri.getRawPath().split("/", -1))
                .filter(segment -> segment.length() >= SHORTEST_SEGMENT)
                .forEach(segment -> addEncoded(secrets, segment));
        request.headers.forEach((name, field) -> {
            if (!isHarmless(name)) {
                addHeader(secrets, field.value());
            }
        });
        if (request.body != null && request.body.type().equals(Request.FORM)) {
            Stream.of(request.body.text().split("&", -1)).forEach(pair -> addEncoded(secrets, Urls.valueOf(pair)));
        }
        if (authorization != null) {
            addHeader(secrets, authorization);
        }
        secrets.removeIf(secret -> secret.length() < SHORTEST_VALUE);
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        String hidden = text;
        for (String secret : secrets) {
            hidden = hidden.replace(secret, "***")
                    .replace(Urls.encode(secret), "***")
                    .replace(secret.replace("/", "\\/"), "***");
        }
        return hidden;
    }

    /** Whether a header, named in lower case, is known to be no credential. */
    static boolean isHarmless(String name) {
        return name.startsWith("accept") || name.equals("content-type") || name.equals("user-agent");
    }

    private static void addEncoded(List<String> secrets, String encoded) {
        secrets.add(encoded);
        secrets.add(Urls.decode(encoded.replaceAll("%(?!\\p{XDigit}{2})", "%25")));
        secrets.add(encoded.replace('+', ' '));
    }

    private static void addHeader(List<String> secrets, String value) {
        secrets.add(value);
        BETWEEN_WORDS.splitAsStream(value).forEach(secrets::add);
        if (value.startsWith("Basic ")) {
            try {
                String pair = new String(Base64.getDecoder().decode(value.substring("Basic ".length())), UTF_8);
                for (String part : pair.split(":", 2)) {
                    addEncoded(secrets, part);
                }
            } catch (IllegalArgumentException e) {
                // It is not Base64, so it hides no password beyond its own text.
            }
        }
    }
}
