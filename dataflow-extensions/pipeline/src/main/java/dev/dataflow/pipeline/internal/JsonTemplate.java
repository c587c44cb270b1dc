package dev.dataflow.pipeline.internal;

import dev.dataflow.Row;
import dev.dataflow.handler.Item;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.Values;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;

/** JSON text in which a placeholder is a JSON value, or escaped text where it stands inside a quoted string. */
final class JsonTemplate {
    private static final JsonFactory STRICT = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonTemplate() {}

    static Function<Item, String> of(YamlSetting setting) {
        TextTemplate text = TextTemplate.of(
                setting, setting.written(), (before, value) -> endsInString(before) ? escape(value) : value);
        List<String> literals = text.literals();
        boolean[] quoted = new boolean[literals.size() - 1];
        StringBuilder sample = new StringBuilder(literals.get(0));
        for (int i = 0; i < quoted.length; i++) {
            quoted[i] = endsInString(sample.toString());
            // An empty list is valid wherever any value is, but not as part of a number, a key or an escape.
            sample.append(quoted[i] ? "x" + i : "[]").append(literals.get(i + 1));
        }
        if (!setting.isFaulty()) {
            check(setting, sample.toString());
        }
        return item -> text.text(item, (i, value) -> quoted[i] ? escape(TextTemplate.textOf(value)) : encode(value));
    }

    /** With a parser alone, because starting a mapper would slow every start of the application. */
    private static void check(YamlSetting setting, String sample) {
        String fault;
        try (JsonParser parser = STRICT.createParser(ObjectReadContext.empty(), sample)) {
            parser.nextToken();
            if (parser.skipChildren().nextToken() == null) {
                return;
            }
            fault = "it holds more than one value";
        } catch (JacksonException e) {
            // The parser quotes the token at fault, which may be part of a property's value.
            fault = e.getOriginalMessage().replaceAll("token '[^']*'", "token").replaceAll("(?s) \\([\\w ]+ at .*", "")
                    + " near character " + (e.getLocation().getCharOffset() + 1);
        }
        setting.problem("This must be JSON: %s. Mend it, or give another Content-Type header."
                .formatted(setting.scope().properties.hide(fault)));
    }

    /** The value of a JSON number, {@code true} or {@code false}. */
    static Object scalar(String json) {
        try (JsonParser parser = STRICT.createParser(ObjectReadContext.empty(), json)) {
            return parser.nextToken().isBoolean() ? (Object) parser.getBooleanValue() : parser.getNumberValueExact();
        }
    }

    private static boolean endsInString(String json) {
        boolean inside = false;
        boolean escaped = false;
        for (int i = 0; i < json.length(); i++) {
            inside ^= json.charAt(i) == '"' && !escaped;
            escaped = json.charAt(i) == '\\' && !escaped;
        }
        return inside;
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        JsonStringEncoder.getInstance().quoteAsString(text, escaped);
        return escaped.toString();
    }

    static String encode(@Nullable Object value) {
        return JsonText.write(plain(value));
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Number number) {
            boolean floating = value instanceof Double || value instanceof Float;
            return floating && !Double.isFinite(number.doubleValue()) ? value.toString() : value;
        }
        if (value instanceof Collection<?> elements) {
            return elements.stream().map(JsonTemplate::plain).toList();
        }
        if (value instanceof Object[] elements) {
            return plain(Arrays.asList(elements));
        }
        Row row = ResultPlaceholder.rowOf(value);
        if (row == null) {
            return Values.text(value);
        }
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        row.toMap().forEach((name, member) -> members.put(name, plain(member)));
        return members;
    }
}
