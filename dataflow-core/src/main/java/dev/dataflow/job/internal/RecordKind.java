package dev.dataflow.job.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.Inline;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.value.internal.BeanShape;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Builds a dataflow type's options record, or a group in it, from JSON. Its constructor may refuse the values. */
final class RecordKind implements OptionKind {
    private final Constructor<?> canonical;
    private final List<Member> members;
    private final List<OptionInfo> described;

    private record Member(
            String name,
            OptionKind kind,
            @Nullable String defaultValue,
            boolean optional,
            boolean required,
            boolean inline) {
        List<OptionInfo> describe() {
            return inline
                    ? kind.members()
                    : List.of(
                            new OptionInfo(name, kind.name(), required, defaultValue, kind.choices(), kind.members()));
        }
    }

    RecordKind(JavaType type, List<JavaType> enclosing) {
        BeanShape shape = BeanShape.of(type.getRawClass());
        this.canonical = shape.constructor();
        List<JavaType> path = Stream.concat(enclosing.stream(), Stream.of(type)).toList();
        this.members = shape.properties().stream()
                .map(component -> member(component, type, path))
                .toList();
        this.described =
                members.stream().flatMap(member -> member.describe().stream()).toList();
        Set<String> names = new HashSet<>();
        for (OptionInfo option : described) {
            if (!names.add(option.name())) {
                throw new DataflowException("%s has the option '%s' twice, through @Inline. Rename one."
                        .formatted(type.toCanonical(), option.name()));
            }
        }
    }

    @Override
    public String name() {
        return "group";
    }

    @Override
    public List<OptionInfo> members() {
        return described;
    }

    @Override
    public Bound bind(Object json, String option) {
        Map<?, ?> given = OptionKind.object(spelledOut(json), option);
        new OptionNames(described, option).check(given);
        List<@Nullable Object> arguments = new ArrayList<>();
        Map<Object, Object> stored = new LinkedHashMap<>();
        boolean local = false;
        for (Member member : members) {
            if (member.inline) {
                Map<Object, Object> own = new LinkedHashMap<>(given);
                own.keySet()
                        .retainAll(member.kind.members().stream()
                                .map(OptionInfo::name)
                                .toList());
                Bound bound = member.kind.bind(own, option);
                stored.putAll((Map<?, ?>) bound.stored());
                local |= bound.local();
                arguments.add(bound.value());
                continue;
            }
            Object text = given.get(member.name);
            if (text == null
                    && given.containsKey(member.name)
                    && member.kind.choices().contains("NULL")) {
                text = "NULL";
            }
            Object effective = text == null ? member.defaultValue : text;
            Object value = null;
            if (effective != null) {
                Bound bound = member.kind.bind(effective, OptionKind.memberName(option, member.name));
                if (text != null || bound.local()) {
                    stored.put(member.name, bound.stored());
                }
                local |= bound.local();
                value = bound.value();
            }
            arguments.add(member.optional ? Optional.ofNullable(value) : value);
        }
        return new Bound(construct(arguments, option), stored, local);
    }

    /** Where a group has just one required member, a plain text or a number is that member. */
    private Object spelledOut(Object json) {
        if (json instanceof Number
                || (json instanceof String text
                        && !text.isBlank()
                        && !text.strip().startsWith("{"))) {
            List<OptionInfo> required =
                    described.stream().filter(OptionInfo::required).toList();
            return required.size() == 1 ? Map.of(required.get(0).name(), json) : json;
        }
        return json;
    }

    private Object construct(List<@Nullable Object> arguments, String option) {
        try {

            return canonical.newInstance(arguments.toArray());
        } catch (ReflectiveOperationException e) {
            Throwable refusal = BeanShape.causeOf(e);
            String reason = refusal.getMessage() == null ? refusal.toString() : refusal.getMessage();
            throw new UsageException(option.isEmpty() ? reason : "In '%s': %s".formatted(option, reason), refusal);
        }
    }

    private static Member member(BeanShape.Property component, JavaType owner, List<JavaType> path) {
        JavaType declared =
                TypeFactory.createDefaultInstance().resolveMemberType(component.type(), owner.getBindings());
        boolean optional = declared.hasRawClass(Optional.class);
        boolean required = component.required() || (declared.isPrimitive() && component.fallback() == null);
        OptionKind kind = OptionKind.of(optional ? declared.containedTypeOrUnknown(0) : declared, path);
        boolean inline = component.getter().isAnnotationPresent(Inline.class);
        if (inline && (optional || !(kind instanceof RecordKind))) {
            throw new DataflowException("The option '%s' of %s is no record. Remove its @Inline."
                    .formatted(component.name(), owner.toCanonical()));
        }
        return new Member(component.name(), kind, component.fallback(), optional, required, inline);
    }
}
