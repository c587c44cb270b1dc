package dev.dataflow.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.json.internal.JsonValues;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpHeaders;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** A server's whole answer to a request. */
public record ServerResponse(
        RequestSpec request, @Nullable String authorization, int status, HttpHeaders headers, BodySpool body)
        implements AutoCloseable {
    private static final int MAX_TEXT = 1 << 20;
    private static final int MAX_QUOTED = 200;
    private static final int MAX_SEARCHED = 8192;
    private static final Pattern ESCAPE = Pattern.compile("\\\\u(\\p{XDigit}{4})");
    private static final Pattern CHARSET = Pattern.compile("(?i)charset\\s*=\\s*\"?([\\w.:-]+)");

    public String type() {
        return headers.firstValue("Content-Type").orElse("").toLowerCase(Locale.ROOT);
    }

    public JsonParser parser() throws IOException {
        Charset charset = charset();
        return charset.equals(UTF_8)
                ? JsonValues.FACTORY.createParser(ObjectReadContext.empty(), bytes())
                : JsonValues.FACTORY.createParser(
                        ObjectReadContext.empty(), new InputStreamReader(bytes(), charset.newDecoder()));
    }

    /** The body as text, or null if it is longer than 1 MiB or cannot be unpacked. */
    public @Nullable String text() {
        try (InputStream in = bytes()) {
            byte[] start = in.readNBytes(MAX_TEXT + 1);
            return start.length > MAX_TEXT ? null : new String(start, charset());
        } catch (IOException e) {
            return null;
        }
    }

    /** The body parsed, or null if it is no JSON. Faults are not described, because the body may be a secret. */
    @Nullable
    Object smallJson() {
        try (JsonParser parser = parser()) {
            return parser.nextToken() == null ? null : new JsonValues().read(parser);
        } catch (IOException | JacksonException e) {
            return null;
        }
    }

    /** The start of the body as a sentence for a message; nothing if it is empty. */
    public String quote() {
        return quote(Objects.requireNonNullElse(text(), ""));
    }

    /** As {@link #quote()}, for a part of the body. */
    public String quote(String part) {
        // JSON may spell any character of a secret by its number.
        String plain = ESCAPE.matcher(part)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
        String text = SecretScrubber.hide(plain, MAX_SEARCHED, request, authorization)
                .replaceAll("[\\s\\p{Cntrl}]+", " ")
                .strip();
        if (text.codePointCount(0, text.length()) > MAX_QUOTED) {
            text = text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "…";
        }
        return text.isEmpty() ? "" : " It said: " + text;
    }

    /** Whether the text is a page for a browser, as a sign-in form or a proxy's error is. */
    public boolean isUnaskedHtml(String text) {
        RequestSpec.Field accept = request.headers().get("accept");
        return status / 100 == 2
                && type().contains("html")
                && text.stripLeading().startsWith("<")
                && (accept == null || !accept.value().contains("html"));
    }

    public String hideSecrets(String text) {
        return SecretScrubber.hide(text, request, authorization);
    }

    private InputStream bytes() throws IOException {
        String encoding =
                headers.firstValue("Content-Encoding").orElse("").strip().toLowerCase(Locale.ROOT);
        if (body.isEmpty() || encoding.isEmpty() || encoding.equals("identity")) {
            return body.open();
        }
        if (encoding.equals("gzip") || encoding.equals("x-gzip")) {
            return new GZIPInputStream(body.open(), 1 << 14);
        }
        throw new IOException("its Content-Encoding is %s, and only gzip is read".formatted(Values.quote(encoding)));
    }

    private Charset charset() throws IOException {
        Matcher stated = CHARSET.matcher(type());
        try {
            return stated.find() ? Charset.forName(stated.group(1)) : UTF_8;
        } catch (IllegalArgumentException e) {
            throw new IOException("its charset %s is unknown".formatted(Values.quote(stated.group(1))), e);
        }
    }

    @Override
    public void close() {
        body.close();
    }

    @Override
    public String toString() {
        return request + " " + status;
    }
}
