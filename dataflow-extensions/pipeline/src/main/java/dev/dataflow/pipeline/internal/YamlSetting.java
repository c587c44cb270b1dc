package dev.dataflow.pipeline.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.value.Names;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A {@link Setting} that is read from a node of a pipeline's YAML. It remembers which of its keys were asked for, so that the others can be reported. */
public final class YamlSetting implements Setting {
    private static final Pattern JSON_SCALAR = Pattern.compile("true|false|-?(0|[1-9]\\d{0,99})(\\.\\d{1,100})?");

    private final PlaceholderScope scope;
    private final String key;
    private final Node place;
    private final @Nullable Node node;
    private final Map<String, YamlSetting> asked = new LinkedHashMap<>();
    private @Nullable Map<String, NodeTuple> members;
    private boolean faulty;

    /** @param place where to report the value's absence */
    YamlSetting(PlaceholderScope scope, String key, Node place, @Nullable Node node) {
        this.scope = scope;
        this.key = key;
        this.place = place;
        this.node = node;
    }

    public PlaceholderScope scope() {
        return scope;
    }

    @Override
    public boolean isPresent() {
        return node != null && !node.getTag().equals(Tag.NULL);
    }

    /** Whether null is written out, as opposed to a key that is absent or has nothing after it. */
    public boolean isNull() {
        return !isPresent()
                && node instanceof ScalarNode scalar
                && !scalar.getValue().isEmpty();
    }

    /** A mapping with this value as its only member, for a value that is short for that. */
    public YamlSetting asMember(String name) {
        YamlSetting mapping = new YamlSetting(scope, key, place, null);
        mapping.asked.put(name, this);
        return mapping;
    }

    public boolean isScalar() {
        return node instanceof ScalarNode;
    }

    public boolean isFaulty() {
        return faulty;
    }

    @Override
    public YamlSetting get(String name) {
        return asked.computeIfAbsent(name, unused -> {
            NodeTuple member = members().get(name);
            YamlSetting child = member == null
                    ? new YamlSetting(scope, name, place, null)
                    : new YamlSetting(scope, name, member.getKeyNode(), member.getValueNode());
            // What is missing from a value that is no mapping at all needs no report of its own.
            child.faulty = faulty && !(node instanceof MappingNode);
            return child;
        });
    }

    @Override
    public Map<String, Setting> entries() {
        return each(member -> member);
    }

    /** What the function makes of each member, by its key and in order. */
    public <T extends @Nullable Object> Map<String, T> each(Function<YamlSetting, T> reading) {
        Map<String, T> results = new LinkedHashMap<>();
        members().keySet().forEach(name -> results.put(name, reading.apply(get(name))));
        return results;
    }

    private Map<String, NodeTuple> members() {
        if (members == null) {
            members = node instanceof MappingNode mapping ? membersOf(mapping) : Map.of();
            if (isPresent() && !(node instanceof MappingNode)) {
                problem("%s needs keys under it, each written as 'name: value'.".formatted(subject()));
            }
        }
        return members;
    }

    private Map<String, NodeTuple> membersOf(MappingNode mapping) {
        Map<String, NodeTuple> found = new LinkedHashMap<>();
        Map<String, NodeTuple> merged = new LinkedHashMap<>();
        for (NodeTuple member : mapping.getValue()) {
            Node value = member.getValueNode();
            if (!(member.getKeyNode() instanceof ScalarNode name)) {
                problem("YAML reads a value that begins with {{ as a mapping. Put it in quotes.");
            } else if (name.getTag().equals(Tag.MERGE)) {
                for (Node other : value instanceof SequenceNode many ? many.getValue() : List.of(value)) {
                    new YamlSetting(scope, "<<", name, other).members().forEach(merged::putIfAbsent);
                }
            } else {
                NodeTuple first = found.putIfAbsent(name.getValue(), member);
                if (first != null) {
                    int line = first.getKeyNode().getStartMark().getLine() + 1;
                    String message = "'%s' is already given on line %d. Rename or remove one.";
                    scope.document.report(name, message.formatted(name.getValue(), line));
                }
            }
        }
        merged.forEach(found::putIfAbsent);
        return found;
    }

    @Override
    public List<Setting> list() {
        if (!(node instanceof SequenceNode sequence)) {
            return isPresent() ? List.of(this) : List.of();
        }
        List<Setting> elements = new ArrayList<>();
        for (Node element : sequence.getValue()) {
            elements.add(asked.computeIfAbsent(
                    "[" + elements.size() + "]", unused -> new YamlSetting(scope, key, element, element)));
        }
        return elements;
    }

    /** The required scalar as it was written. */
    public String written() {
        if (!isPresent()) {
            problem("%s is missing. Give it a value.".formatted(subject()));
        } else if (!(node instanceof ScalarNode scalar)) {
            if (node instanceof MappingNode) {
                members();
            }
            problem("%s takes one value. Put it in quotes if it begins with { or [.".formatted(subject()));
        } else if (!scalar.getTag().startsWith(Tag.PREFIX)) {
            problem("YAML reads a value that begins with ! as a tag. Put it in quotes.");
        } else {
            return scalar.getValue();
        }
        return "";
    }

    @Override
    public String text() {
        TextTemplate text = template();
        if (text.hasPlaceholders()) {
            problem("%s cannot hold a {{ placeholder }}. Write the value, or take it from a ${PROPERTY}."
                    .formatted(subject()));
        }
        return text.literals().get(0);
    }

    @Override
    public <T> Optional<T> as(Function<String, T> parser) {
        String text = isPresent() ? text() : null;
        return text == null || faulty ? Optional.empty() : checked(() -> parser.apply(text));
    }

    /** What the action gives; empty, with its exception as this setting's problem, if it fails. */
    public <T> Optional<T> checked(Supplier<T> action) {
        try {
            return Optional.of(action.get());
        } catch (IllegalArgumentException | DataflowException | DateTimeException | RejectedItemException e) {
            problem(key + ": " + scope.properties.hide(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    @Override
    public TextTemplate template() {
        return TextTemplate.of(this, written());
    }

    @Override
    public TextTemplate jobTemplate() {
        TextTemplate text = template();
        if (text.usesItem()) {
            problem("%s is the same for every item, so it can name options, slot and watermark but no handler."
                    .formatted(subject()));
        }
        return text;
    }

    @Override
    public Function<Item, @Nullable Object> value() {
        if (node instanceof MappingNode) {
            Map<String, Function<Item, @Nullable Object>> parts = each(Setting::value);
            return item -> {
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                parts.forEach((name, part) -> map.put(name, part.apply(item)));
                return map;
            };
        }
        if (node instanceof SequenceNode) {
            List<Function<Item, @Nullable Object>> parts =
                    list().stream().map(Setting::value).toList();
            return item -> parts.stream().map(part -> part.apply(item)).toList();
        }
        if (node != null && !isPresent()) {
            return item -> null;
        }
        if (node instanceof ScalarNode scalar && scalar.isPlain()) {
            String word = scalar.getValue();
            // Only what reads back as it was written gets a type: 007, 1e3 and no stay text.
            if (JSON_SCALAR.matcher(word).matches()) {
                Object typed = JsonTemplate.scalar(word);
                return item -> typed;
            }
        }
        return template()::value;
    }

    @Override
    public Function<Item, String> json() {
        return isScalar() ? JsonTemplate.of(this) : value().andThen(JsonTemplate::encode);
    }

    @Override
    public void problem(String message) {
        if (!faulty) {
            scope.document.report(isPresent() ? requireNonNull(node) : place, message);
        }
        faulty = true;
    }

    /** Reports a problem with one piece of this scalar. */
    void problem(String piece, String message) {
        scope.document.report(requireNonNullElse(node, place), piece, message);
        faulty = true;
    }

    void problemWithKey(String message) {
        scope.document.report(place, message);
    }

    /** Lets all keys pass, where it cannot be known which are right. */
    public void passOver() {
        entries();
    }

    void reportUnknownKeys() {
        if (members != null && !asked.isEmpty()) {
            members.forEach((name, member) -> {
                if (!asked.containsKey(name)) {
                    String message = "Unknown key '%s'. %sThe keys here are: %s."
                            .formatted(name, Names.hint(name, asked.keySet()), String.join(", ", asked.keySet()));
                    scope.document.report(member.getKeyNode(), message);
                }
            });
        }
        asked.values().forEach(YamlSetting::reportUnknownKeys);
    }

    /** The members that were asked for, present or not. */
    Map<String, YamlSetting> asked() {
        return asked;
    }

    private String subject() {
        return key.isEmpty() ? "A pipeline" : "'" + key + "'";
    }
}
