package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.handler.Template;
import dev.dataflow.http.Request;
import dev.dataflow.pipeline.internal.TextTemplate;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Makes an HTTP handler's request for an item. The connector encodes the values in the URL and guards the headers. */
final class RequestTemplate {
    private static final String SAMPLE = "x";

    private RequestTemplate() {}

    static Function<Item, Request> of(YamlSetting settings) {
        Function<Item, Request> url = url(settings.get("url"));
        List<BiFunction<Request, Item, Request>> parts = new ArrayList<>();
        settings.get("query_params").entries().forEach((name, parameter) -> {
            for (Setting value : parameter.isPresent() ? parameter.list() : List.of(parameter)) {
                Template template = value.template();
                parts.add((request, item) -> request.query(name, template.text(item)));
            }
        });
        String contentType = "";
        for (String name : settings.get("headers").entries().keySet()) {
            YamlSetting value = settings.get("headers").get(name);
            parts.add(header(name, value));
            if (name.equalsIgnoreCase("Content-Type")) {
                contentType = value.text().toLowerCase(Locale.ROOT);
            }
        }
        YamlSetting body = settings.get("body");
        if (body.isPresent() && !(body.isScalar() && body.written().isEmpty())) {
            parts.add(body(body, contentType));
        }
        return item -> {
            Request request = url.apply(item);
            for (BiFunction<Request, Item, Request> part : parts) {
                request = part.apply(request, item);
            }
            return request;
        };
    }

    private static Function<Item, Request> url(YamlSetting setting) {
        // Before the query a property may be a whole base URL; within it, it is one value.
        TextTemplate url = TextTemplate.of(
                setting, setting.written(), (before, value) -> before.contains("?") ? percent(value) : value);
        List<String> literals = url.literals();
        if (!setting.isFaulty()) {
            setting.checked(() -> Request.fromPieces(literals, Collections.nCopies(literals.size() - 1, SAMPLE)));
        }
        return item -> Request.fromPieces(literals, url.values(item));
    }

    private static BiFunction<Request, Item, Request> header(String name, YamlSetting setting) {
        TextTemplate value = setting.template();
        setting.checked(() -> Request.to("http://localhost").header(name, String.join(SAMPLE, value.literals())));
        return (request, item) -> request.header(name, value.text(item));
    }

    private static BiFunction<Request, Item, Request> body(YamlSetting body, String contentType) {
        if (contentType.contains("x-www-form-urlencoded") && !body.isScalar()) {
            Map<String, Template> fields = body.each(Setting::template);
            return (request, item) -> {
                Map<String, String> form = new LinkedHashMap<>();
                fields.forEach((name, value) -> form.put(name, value.text(item)));
                return request.form(form);
            };
        }
        if (!body.isScalar()
                || contentType.contains("json")
                || (contentType.isEmpty() && looksLikeJson(body.written()))) {
            Function<Item, String> json = body.json();
            return (request, item) -> request.body(json.apply(item), "application/json");
        }
        UnaryOperator<String> encoding = encoding(contentType);
        TextTemplate text = TextTemplate.of(body, body.written(), (before, value) -> encoding.apply(value));
        if (contentType.isEmpty() && text.hasPlaceholders()) {
            body.problem(
                    "This body is not JSON, so its placeholders cannot be encoded unless a Content-Type header says"
                            + " what it is. Add one, such as text/plain.");
        }
        return (request, item) -> request.body(
                text.text(item, (i, value) -> encoding.apply(TextTemplate.textOf(value))), "text/plain; charset=utf-8");
    }

    private static boolean looksLikeJson(String body) {
        return body.matches("(?s)\\s*[{\\[\"].*");
    }

    private static UnaryOperator<String> encoding(String contentType) {
        if (contentType.contains("x-www-form-urlencoded")) {
            return RequestTemplate::percent;
        }
        return contentType.contains("xml") || contentType.contains("html")
                ? RequestTemplate::markup
                : UnaryOperator.identity();
    }

    private static String percent(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** White space is escaped too, because a parser would change it in an attribute. */
    private static String markup(String text) {
        StringBuilder escaped = new StringBuilder();
        text.chars()
                .forEach(
                        c -> escaped.append("&<>\"'\t\r\n".indexOf(c) < 0 ? String.valueOf((char) c) : "&#" + c + ";"));
        return escaped.toString();
    }
}
