package dev.dataflow.job.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.OptionInfo;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** @param enclosing the records that this type is a member of */
    static OptionKind of(JavaType type, List<JavaType> enclosing) {
        Class<?> raw = type.getRawClass();
        OptionKind scalar = ScalarKinds.of(raw);
        if (scalar != null) {
            return scalar;
        }
        if (raw.isRecord() && !enclosing.contains(type)) {
            return new RecordKind(type, enclosing);
        }
        if (raw == List.class || raw == Set.class) {
            return new ListKind(of(type.containedTypeOrUnknown(0), enclosing), raw == Set.class);
        }
        if (raw == Map.class && type.containedTypeOrUnknown(0).getRawClass().isAssignableFrom(String.class)) {
            return new MapKind(of(type.containedTypeOrUnknown(1), enclosing));
        }
        throw new DataflowException(("%s cannot be an option in %s. Use text, a number, a boolean, an enum, a date or"
                        + " time, Duration, Path, FileSource, URI, UUID, Charset, Locale, ZoneId or Secret; or a List, a Set, a Map"
                        + " by text or another record of these.")
                .formatted(
                        type.toCanonical(),
                        enclosing.stream().map(JavaType::toCanonical).toList()));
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
}
