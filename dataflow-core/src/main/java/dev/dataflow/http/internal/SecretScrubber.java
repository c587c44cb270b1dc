package dev.dataflow.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.json.internal.JsonValues;
import dev.dataflow.value.JsonText;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/**
 * Takes out of a server's text whatever the request held that could be a secret, since servers repeat what they were
 * sent. Nobody says which parts are secret, so all count that are long enough to be.
 */
public final class SecretScrubber {
    private static final int SHORTEST_VALUE = 4;
    private static final int SHORTEST_SEGMENT = 8;
    private static final Pattern XML_VALUE = Pattern.compile("(?<=>)[^<>]++|(?<==[\"'])[^\"']++|(?<=CDATA\\[)[^\\]]++");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s;,=\"]+");

    private SecretScrubber() {}

    public static String hide(String text, RequestSpec request, @Nullable String authorization) {
        return hide(text, text.length(), request, authorization);
    }

    /** Gives only the text's first characters, up to the limit, so that a large body with many values is quick. */
    static String hide(String text, int limit, RequestSpec request, @Nullable String authorization) {
        int end = Math.min(limit, text.length());
        BitSet hidden = new BitSet();
        for (String secret : spellings(request, authorization)) {
            String searched = text.substring(0, Math.min(text.length(), end + secret.length() - 1));
            for (int at = searched.indexOf(secret); at >= 0; at = searched.indexOf(secret, at + secret.length())) {
                hidden.set(at, at + secret.length());
            }
        }
        StringBuilder shown = new StringBuilder();
        for (int at = 0; at < end; at = hidden.get(at) ? hidden.nextClearBit(at) : at + 1) {
            shown.append(hidden.get(at) ? "***" : text.substring(at, at + 1));
        }
        return shown.toString();
    }

    private static Set<String> spellings(RequestSpec request, @Nullable String authorization) {
        List<String> secrets = new ArrayList<>();
        Urls.pairs(request.uri()).forEach(pair -> addEncoded(secrets, Urls.valueOf(pair)));
        Stream.of(request.uri().getRawPath().split("/", -1))
                .filter(segment -> segment.length() >= SHORTEST_SEGMENT)
                .forEach(segment -> addEncoded(secrets, segment));
        request.headers().forEach((name, field) -> {
            if (!isHarmless(name)) {
                addHeader(secrets, field.value());
            }
        });
        if (request.body() != null) {
            addBody(secrets, request.body().text());
        }
        if (authorization != null) {
            addHeader(secrets, authorization);
        }
        return secrets.stream()
                .filter(secret -> secret.length() >= SHORTEST_VALUE)
                .flatMap(secret -> {
                    String quoted = JsonText.write(secret);
                    String escaped = quoted.substring(1, quoted.length() - 1);
                    return Stream.of(secret, Urls.encode(secret), escaped, escaped.replace("/", "\\/"));
                })
                .collect(Collectors.toSet());
    }

    /** Goes by the text, since a header may state another type than the body was given with. */
    private static void addBody(List<String> secrets, String body) {
        List<String> values = new ArrayList<>();
        try (JsonParser parser = JsonValues.FACTORY.createParser(ObjectReadContext.empty(), body)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING || token.isNumeric()) {
                    values.add(parser.getString());
                }
            }
        } catch (JacksonException noJson) {
            if (body.stripLeading().startsWith("<")) {
                XML_VALUE
                        .matcher(body)
                        .results()
                        .forEach(value -> values.add(value.group().strip()));
            } else {
                Stream.of(body.split("&", -1))
                        .forEach(pair -> addEncoded(values, pair.substring(pair.indexOf('=') + 1)));
            }
        }
        for (String value : values) {
            secrets.add(value);
            // A secret may be one word of a text, such as a GraphQL query.
            BETWEEN_WORDS
                    .splitAsStream(value)
                    .filter(word -> word.length() >= SHORTEST_SEGMENT)
                    .forEach(secrets::add);
        }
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
