package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.Row;
import dev.dataflow.UsageException;
import dev.dataflow.handler.Item;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.pipeline.internal.ResultPlaceholder;
import dev.dataflow.pipeline.internal.TextTemplate;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.value.Values;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** JSON text in which a placeholder is a JSON value, or escaped text where it stands inside a quoted string. */
public final class JsonTemplate {
    private JsonTemplate() {}

    public static Function<Item, String> of(YamlSetting setting, TextTemplate written) {
        TextTemplate text = written.encodingProperties((before, value) -> endsInString(before) ? escape(value) : value);
        List<String> literals = text.literals();
        boolean[] quoted = new boolean[literals.size() - 1];
        for (int i = 0; i < quoted.length; i++) {
            quoted[i] = endsInString(String.join("x", literals.subList(0, i + 1)));
        }
        if (!setting.isFaulty()) {
            check(setting, literals, quoted);
        }
        return item -> fill(literals, quoted, text.values(item));
    }

    private static void check(YamlSetting setting, List<String> literals, boolean[] quoted) {
        // An empty list is valid wherever any value is, but not as part of a number, a key or an escape.
        String sample = fill(
                literals,
                quoted,
                IntStream.range(0, quoted.length)
                        .mapToObj(i -> quoted[i] ? "x" + i : List.of())
                        .toList());
        try {
            PlainJson.read(sample);
        } catch (UsageException e) {
            // The parser quotes the token at fault, which may be part of a property's value.
            String cause = String.valueOf(e.getMessage()).replaceAll("token '[^']*'", "token");
            setting.problem("This must be JSON, but %s. Mend it, or give another Content-Type header."
                    .formatted(setting.scope().properties().hide(cause)));
        }
    }

    private static String fill(List<String> literals, boolean[] quoted, List<? extends @Nullable Object> values) {
        StringBuilder json = new StringBuilder(literals.get(0));
        for (int i = 0; i < quoted.length; i++) {
            json.append(quoted[i] ? escape(TextTemplate.textOf(values.get(i))) : encode(values.get(i)))
                    .append(literals.get(i + 1));
        }
        return json.toString();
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
        String quoted = PlainJson.write(text);
        return quoted.substring(1, quoted.length() - 1);
    }

    public static String encode(@Nullable Object value) {
        return PlainJson.write(plain(value));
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
