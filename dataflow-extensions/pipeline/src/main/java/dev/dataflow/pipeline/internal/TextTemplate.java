package dev.dataflow.pipeline.internal;

import dev.dataflow.UsageException;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Template;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A text in a pipeline's file, cut into its literal pieces and its placeholders. That is done once and in one pass, so neither data nor a property's value
 * is ever searched for placeholders.
 */
public final class TextTemplate implements Template {
    /** In JSON, a brace may stand right before a placeholder; the last two of a run of braces open it. */
    private static final Pattern TOKEN = Pattern.compile(
            "\\$\\$\\{|\\$\\{(?!\\{)(?<property>[^{}]*)(?<closed>})?|\\{\\{(?!\\{)(?<path>[^{}]*)(?<ended>}})?");

    private final List<Placeholder> placeholders = new ArrayList<>();
    private final List<String> literals = new ArrayList<>(List.of(""));

    public static TextTemplate of(YamlSetting setting, String written) {
        return of(setting, written, (before, value) -> value);
    }

    /** @param encoding is given the text before each property, without its placeholders, and then the property's value */
    public static TextTemplate of(YamlSetting setting, String written, BinaryOperator<String> encoding) {
        TextTemplate text = new TextTemplate();
        int end = 0;
        for (Matcher token = TOKEN.matcher(written); token.find(); end = token.end()) {
            text.append(written.substring(end, token.start()));
            try {
                text.add(token, setting.scope(), encoding);
            } catch (UsageException e) {
                setting.problem(token.group(), String.valueOf(e.getMessage()));
            }
        }
        text.append(written.substring(end));
        return text;
    }

    private void append(String text) {
        literals.set(placeholders.size(), literals.get(placeholders.size()) + text);
    }

    private void add(Matcher token, PlaceholderScope scope, BinaryOperator<String> encoding) {
        String property = token.group("property");
        String path = token.group("path");
        if (property != null) {
            if (token.group("closed") == null) {
                throw new UsageException("This ${ is never closed. Write ${NAME}, or $${ for the two characters.");
            }
            append(encoding.apply(String.join("", literals), scope.properties.resolve(property)));
        } else if (path == null) {
            append("${");
        } else if (token.group("ended") == null) {
            throw new UsageException("This {{ is never closed. Write {{ handler.field }}.");
        } else {
            placeholders.add(scope.placeholder(path.strip()));
            literals.add("");
        }
    }

    public boolean hasPlaceholders() {
        return !placeholders.isEmpty();
    }

    boolean usesItem() {
        return fields().findAny().isPresent();
    }

    Stream<ResultPlaceholder> fields() {
        return placeholders.stream().filter(ResultPlaceholder.class::isInstance).map(ResultPlaceholder.class::cast);
    }

    private boolean isLone() {
        return placeholders.size() == 1
                && literals.get(0).isEmpty()
                && literals.get(1).isEmpty();
    }

    /** The field, if the text is that and nothing else. */
    public Optional<ResultPlaceholder> loneField() {
        return isLone() ? fields().findFirst() : Optional.empty();
    }

    /** The text, or the value with its type if the text is one placeholder and nothing else. */
    public @Nullable Object value(Item item) {
        return isLone() ? placeholders.get(0).valueIn(item) : text(item);
    }

    @Override
    public List<String> literals() {
        return Collections.unmodifiableList(literals);
    }

    @Override
    public List<@Nullable Object> values(Item item) {
        List<@Nullable Object> values = new ArrayList<>();
        placeholders.forEach(placeholder -> values.add(placeholder.valueIn(item)));
        return values;
    }

    @Override
    public String text(Item item) {
        return text(item, (index, value) -> textOf(value));
    }

    /** @param encoding is given the index of each placeholder, and its value */
    public String text(Item item, BiFunction<Integer, @Nullable Object, String> encoding) {
        if (placeholders.isEmpty()) {
            return literals.get(0);
        }
        StringBuilder text = new StringBuilder(literals.get(0));
        for (int i = 0; i < placeholders.size(); i++) {
            text.append(encoding.apply(i, placeholders.get(i).valueIn(item))).append(literals.get(i + 1));
        }
        return text.toString();
    }

    public static String textOf(@Nullable Object value) {
        if (value instanceof Collection<?>) {
            return JsonTemplate.encode(value);
        }
        return value == null ? "" : Values.text(value);
    }
}
