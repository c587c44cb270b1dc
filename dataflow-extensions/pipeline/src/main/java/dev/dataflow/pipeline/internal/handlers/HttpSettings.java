package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Setting;
import dev.dataflow.http.Auth;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Paging;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.util.LinkedHashMap;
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

    static HttpOptions options(Setting settings) {
        return new OptionChanges<>(settings, HttpOptions.defaults())
                .with("timeout", Setting::duration, HttpOptions::withTimeout)
                .integer("retries", 0, HttpOptions::withRetries)
                .with("retry_interval", Setting::duration, HttpOptions::withRetryInterval)
                .with("max_retry_wait", Setting::duration, HttpOptions::withMaxRetryWait)
                .with("expected_response_code", HttpSettings::codes, HttpOptions::withExpectedStatus)
                .text("results_path", HttpOptions::withResultsAt)
                .flag("read_only", (options, reads) -> reads ? options.withoutEffects() : options)
                .flag("allow_incomplete", (options, allows) -> allows ? options.allowingIncomplete() : options)
                .with("pagination", HttpSettings::paging, HttpOptions::withPaging)
                .with("auth", HttpSettings::auth, HttpOptions::withAuth)
                .result();
    }

    private static Optional<int[]> codes(Setting codes) {
        return Optional.of(codes.list().stream()
                .mapToInt(code -> code.integer(100).orElse(200))
                .toArray());
    }

    private static Optional<Paging> paging(Setting settings) {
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

    private static Optional<Auth> auth(Setting settings) {
        return typeOf(settings, AuthType.class).map(type -> switch (type) {
            case BEARER -> Auth.bearer(required(settings, "token"));
            case BASIC -> Auth.basic(required(settings, "username"), required(settings, "password"));
            case OAUTH2 -> {
                Map<String, String> parameters = new LinkedHashMap<>();
                settings.get("params").entries().forEach((name, value) -> parameters.put(name, value.text()));
                settings.get("scope").as(scope -> scope).ifPresent(scope -> parameters.put("scope", scope));
                yield Auth.clientCredentials(
                        required(settings, "token_url"),
                        required(settings, "client_id"),
                        required(settings, "client_secret"),
                        parameters);
            }
        });
    }

    private static <E extends Enum<E>> Optional<E> typeOf(Setting settings, Class<E> types) {
        required(settings, "type");
        Optional<E> type = settings.get("type").choice(types);
        if (type.isEmpty()) {
            YamlSetting.of(settings).passOver();
        }
        return type;
    }

    /** With a stand-in that the connector takes, so that one missing key is one problem. */
    private static String required(Setting settings, String key) {
        String text = settings.get(key).text();
        return YamlSetting.of(settings.get(key)).isFaulty() ? "http://localhost" : text;
    }
}
