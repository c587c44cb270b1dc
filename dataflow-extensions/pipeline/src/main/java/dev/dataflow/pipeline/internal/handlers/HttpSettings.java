package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.http.Auth;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Paging;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.util.Map;
import java.util.Optional;

/** Reads how an HTTP handler makes its calls: retries, paging and credentials. */
final class HttpSettings {
    private enum PagingType {
        LINK_HEADER,
        NEXT_LINK,
        CURSOR,
        PAGE,
        OFFSET
    }

    private enum AuthType {
        BEARER,
        BASIC,
        OAUTH2
    }

    private HttpSettings() {}

    static HttpOptions options(YamlSetting settings) {
        return new OptionChanges<>(settings, HttpOptions.defaults())
                .with("timeout", YamlSetting::duration, HttpOptions::withTimeout)
                .integer("retries", 0, HttpOptions::withRetries)
                .with("retry_interval", YamlSetting::duration, HttpOptions::withRetryInterval)
                .with("max_retry_wait", YamlSetting::duration, HttpOptions::withMaxRetryWait)
                .with("expected_response_code", HttpSettings::codes, HttpOptions::withExpectedStatus)
                .text("results_path", HttpOptions::withResultsAt)
                .flag("read_only", (options, reads) -> reads ? options.withoutEffects() : options)
                .flag("allow_incomplete", (options, allows) -> allows ? options.allowingIncomplete() : options)
                .with("pagination", HttpSettings::paging, HttpOptions::withPaging)
                .with("auth", HttpSettings::auth, HttpOptions::withAuth)
                .result();
    }

    private static Optional<int[]> codes(YamlSetting codes) {
        return Optional.of(codes.list().stream()
                .mapToInt(code -> code.integer(100).orElse(200))
                .toArray());
    }

    private static Optional<Paging> paging(YamlSetting settings) {
        return typeOf(settings, PagingType.class)
                .map(type -> switch (type) {
                    case LINK_HEADER -> Paging.linkHeader();
                    case NEXT_LINK -> Paging.nextLink(required(settings, "path"));
                    case CURSOR -> Paging.cursor(required(settings, "param"), required(settings, "path"));
                    case PAGE -> Paging.page(required(settings, "param"));
                    case OFFSET -> Paging.offset(required(settings, "param"));
                })
                .map(paging -> new OptionChanges<>(settings, paging)
                        .integer("start", 0, Paging::startingAt)
                        .text("while_true", Paging::whileTrue)
                        .integer("max_pages", 1, Paging::atMost)
                        .flag("in_body", (changed, inBody) -> inBody ? changed.inBody() : changed)
                        .result());
    }

    private static Optional<Auth> auth(YamlSetting settings) {
        return typeOf(settings, AuthType.class).map(type -> switch (type) {
            case BEARER -> Auth.bearer(required(settings, "token"));
            case BASIC -> Auth.basic(required(settings, "username"), required(settings, "password"));
            case OAUTH2 -> {
                Map<String, String> parameters = settings.get("params").each(YamlSetting::text);
                settings.get("scope").as(scope -> scope).ifPresent(scope -> parameters.put("scope", scope));
                yield Auth.clientCredentials(
                        required(settings, "token_url"),
                        required(settings, "client_id"),
                        required(settings, "client_secret"),
                        parameters);
            }
        });
    }

    private static <E extends Enum<E>> Optional<E> typeOf(YamlSetting settings, Class<E> types) {
        required(settings, "type");
        Optional<E> type = settings.get("type").choice(types);
        if (type.isEmpty()) {
            settings.passOver();
        }
        return type;
    }

    /** With a stand-in that the connector takes, so that one missing key is one problem. */
    private static String required(YamlSetting settings, String key) {
        String text = settings.get(key).text();
        return settings.get(key).isFaulty() ? "http://localhost" : text;
    }
}
