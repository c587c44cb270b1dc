package dev.dataflow.pipeline.internal;

import dev.dataflow.UsageException;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Template;
import dev.dataflow.pipeline.internal.handlers.JsonTemplate;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scalar of the file, cut into its pieces. That is done once and in one pass, so neither data nor a property's value
 * is ever searched for placeholders.
 */
public final class TextTemplate implements Template {
    /** In JSON, a brace may stand right before a placeholder; the last two of a run of braces open it. */
    static final Pattern TOKEN = Pattern.compile(
            "\\$\\$\\{|\\$\\{(?!\\{)(?<property>[^{}]*)(?<closed>})?|\\{\\{(?!\\{)(?<path>[^{}]*)(?<ended>}})?");

    /** One piece of a scalar. */
    sealed interface Piece {}

    record Literal(String text) implements Piece {}

    record Property(String value) implements Piece {}

    record Hole(Placeholder placeholder) implements Piece {}

    private final List<Piece> pieces;
    private final List<Placeholder> placeholders = new ArrayList<>();
    private final List<String> literals = new ArrayList<>(List.of(""));

    TextTemplate(List<Piece> pieces) {
        this.pieces = pieces;
        for (Piece piece : pieces) {
            if (piece instanceof Hole hole) {
                placeholders.add(hole.placeholder);
                literals.add("");
            } else {
                String text = piece instanceof Literal literal ? literal.text : ((Property) piece).value;
                literals.set(placeholders.size(), literals.get(placeholders.size()) + text);
            }
        }
    }

    public static TextTemplate of(YamlSetting setting, String written) {
        List<Piece> pieces = new ArrayList<>();
        int end = 0;
        for (Matcher token = TOKEN.matcher(written); token.find(); end = token.end()) {
            pieces.add(new Literal(written.substring(end, token.start())));
            try {
                pieces.add(piece(token, setting.scope()));
            } catch (UsageException e) {
                setting.problem(token.group(), String.valueOf(e.getMessage()));
            }
        }
        pieces.add(new Literal(written.substring(end)));
        return new TextTemplate(pieces);
    }

    private static Piece piece(Matcher token, PlaceholderScope scope) {
        String property = token.group("property");
        String path = token.group("path");
        if (property != null) {
            if (token.group("closed") == null) {
                throw new UsageException("This ${ is never closed. Write ${NAME}, or $${ for the two characters.");
            }
            return new Property(scope.properties()
                    .resolve(property)
                    .orElseThrow(() -> new UsageException(
                            "${%1$s} is not set. Set it as an environment variable or a property, or write ${%1$s:default}."
                                    .formatted(property))));
        }
        if (path == null) {
            return new Literal("${");
        }
        if (token.group("ended") == null) {
            throw new UsageException("This {{ is never closed. Write {{ handler.field }}.");
        }
        return new Hole(scope.placeholder(path.strip()));
    }

    List<Piece> pieces() {
        return pieces;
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
        return text(item, UnaryOperator.identity());
    }

    public String text(Item item, UnaryOperator<String> encoding) {
        if (placeholders.isEmpty()) {
            return literals.get(0);
        }
        StringBuilder text = new StringBuilder(literals.get(0));
        for (int i = 0; i < placeholders.size(); i++) {
            text.append(encoding.apply(textOf(placeholders.get(i).valueIn(item))))
                    .append(literals.get(i + 1));
        }
        return text.toString();
    }

    /** This text with each property encoded for what stands before it, which the function is given first. */
    public TextTemplate encodingProperties(BiFunction<String, String, String> encoding) {
        List<Piece> encoded = new ArrayList<>();
        for (Piece piece : pieces) {
            encoded.add(
                    piece instanceof Property property
                            ? new Literal(
                                    encoding.apply(String.join("", new TextTemplate(encoded).literals), property.value))
                            : piece);
        }
        return new TextTemplate(encoded);
    }

    public static String textOf(@Nullable Object value) {
        if (value instanceof Collection<?>) {
            return JsonTemplate.encode(value);
        }
        return value == null ? "" : Values.text(value);
    }
}
