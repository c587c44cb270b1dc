package dev.dataflow.job.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.OptionInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;

/** How job options of one Java type are described, read from JSON and stored. */
interface OptionKind {

    /**
     * @param value what the dataflow type receives
     * @param stored the same as plain JSON, in its one spelling
     * @param local whether it would mean something else in another working directory
     */
    record Bound(Object value, Object stored, boolean local) {}

    String name();

    /** @param option the option's dotted name, for messages */
    Bound bind(Object json, String option);

    default List<String> choices() {
        return List.of();
    }

    default List<OptionInfo> members() {
        return List.of();
    }

    /** @param enclosing the records and maps that this type is a member of */
    static OptionKind of(JavaType type, List<JavaType> enclosing) {
        Class<?> raw = type.getRawClass();
        OptionKind scalar = ScalarKinds.of(raw);
        if (scalar != null) {
            return scalar;
        }
        // A record may hold itself only through a map, whose members are not listed.
        if (raw.isRecord() && enclosing.lastIndexOf(type) <= lastMapIn(enclosing)) {
            return new RecordKind(type, enclosing);
        }
        if (raw == List.class || raw == Set.class) {
            return new ListKind(of(type.containedTypeOrUnknown(0), enclosing), raw == Set.class);
        }
        if (raw == Map.class && type.containedTypeOrUnknown(0).getRawClass().isAssignableFrom(String.class)) {
            boolean keepsNulls = type.containedTypeOrUnknown(1).hasRawClass(Optional.class);
            JavaType member = keepsNulls
                    ? type.containedTypeOrUnknown(1).containedTypeOrUnknown(0)
                    : type.containedTypeOrUnknown(1);
            List<JavaType> path =
                    Stream.concat(enclosing.stream(), Stream.of(type)).toList();
            if (enclosing.contains(type)) {
                return new MapKind("group", () -> of(member, path), keepsNulls);
            }
            OptionKind kind = of(member, path);
            return new MapKind(kind.name(), () -> kind, keepsNulls);
        }
        throw new DataflowException(("%s cannot be an option in %s. Use text, a number, a boolean, an enum, a date or"
                        + " time, Duration, Path, FileSource, URI, UUID, Charset, Locale, ZoneId or Secret; or a List, a Set, a Map"
                        + " by text or another record of these.")
                .formatted(
                        type.toCanonical(),
                        enclosing.stream().map(JavaType::toCanonical).toList()));
    }

    private static int lastMapIn(List<JavaType> path) {
        return path.stream().map(type -> type.hasRawClass(Map.class)).toList().lastIndexOf(true);
    }

    /** An object, which on a command line is typed as text. */
    static Map<?, ?> object(Object json, String option) {
        if (parsedIfBeginning("{", json, option) instanceof Map<?, ?> object) {
            return object;
        }
        throw new UsageException(
                "The option '%1$s' is a group. Give its members as %1$s.NAME=VALUE or as a JSON object."
                        .formatted(option));
    }

    static Object parsedIfBeginning(String bracket, Object json, String option) {
        try {
            Object parsed =
                    json instanceof String text && text.strip().startsWith(bracket) ? PlainJson.read(text) : null;
            return parsed == null ? json : parsed;
        } catch (UsageException e) {
            throw new UsageException(
                    "The option '%s' begins with %s, but %s.".formatted(option, bracket, e.getMessage()), e);
        }
    }

    static String memberName(String option, Object member) {
        return option.isEmpty() ? member.toString() : option + "." + member;
    }

    /** Reads a job option that is a list or a set: from a JSON array, or text with commas between the elements. */
    record ListKind(OptionKind element, boolean set) implements OptionKind {

        @Override
        public String name() {
            return "list of " + element.name();
        }

        @Override
        public List<String> choices() {
            return element.choices();
        }

        @Override
        public List<OptionInfo> members() {
            return element.members();
        }

        @Override
        public Bound bind(Object json, String option) {
            List<Bound> elements = new ArrayList<>();
            for (Object each : elements(parsedIfBeginning("[", json, option))) {
                if (each == null) {
                    throw new UsageException("The option '%s' holds a null. Leave it out.".formatted(option));
                }
                elements.add(element.bind(each, option));
            }
            List<Object> values = elements.stream().map(Bound::value).toList();
            return new Bound(
                    set ? Collections.unmodifiableSet(new LinkedHashSet<>(values)) : values,
                    elements.stream().map(Bound::stored).toList(),
                    elements.stream().anyMatch(Bound::local));
        }

        private static List<?> elements(Object json) {
            if (json instanceof String text) {
                return text.isBlank()
                        ? List.of()
                        : Arrays.stream(text.split(",", -1)).map(String::strip).toList();
            }
            return json instanceof List<?> array ? array : List.of(json);
        }
    }

    /**
     * Reads a job option that is a map. It takes any name, and keeps the order given.
     *
     * @param keepsNulls whether its values are optionals, so that a null is an entry and not the lack of one
     */
    record MapKind(String of, Supplier<OptionKind> member, boolean keepsNulls) implements OptionKind {

        @Override
        public String name() {
            return "map of " + of;
        }

        @Override
        public Bound bind(Object json, String option) {
            Map<Object, Object> values = new LinkedHashMap<>();
            Map<Object, @Nullable Object> stored = new LinkedHashMap<>();
            boolean local = false;
            for (Map.Entry<?, ?> entry : object(json, option).entrySet()) {
                if (entry.getValue() != null) {
                    Bound bound = member.get().bind(entry.getValue(), memberName(option, entry.getKey()));
                    values.put(entry.getKey(), keepsNulls ? Optional.of(bound.value()) : bound.value());
                    stored.put(entry.getKey(), bound.stored());
                    local |= bound.local();
                } else if (keepsNulls) {
                    values.put(entry.getKey(), Optional.empty());
                    stored.put(entry.getKey(), null);
                }
            }
            return new Bound(Collections.unmodifiableMap(values), stored, local);
        }
    }
}
