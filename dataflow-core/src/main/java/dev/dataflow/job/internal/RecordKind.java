package dev.dataflow.job.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Default;
import dev.dataflow.UsageException;
import dev.dataflow.job.OptionInfo;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
            String name, OptionKind kind, @Nullable String defaultValue, boolean optional, boolean nullable) {

        boolean required() {
            return defaultValue == null && !optional && !nullable;
        }

        OptionInfo describe() {
            return new OptionInfo(name, kind.name(), required(), defaultValue, kind.choices(), kind.members());
        }
    }

    RecordKind(JavaType type, List<JavaType> enclosing) {
        RecordComponent[] components = type.getRawClass().getRecordComponents();
        this.canonical = constructorOf(type.getRawClass(), components);
        List<JavaType> path = Stream.concat(enclosing.stream(), Stream.of(type)).toList();
        this.members = Arrays.stream(components)
                .map(component -> member(component, type, path))
                .toList();
        this.described = members.stream().map(Member::describe).toList();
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
        Map<?, ?> given = OptionKind.object(json, option);
        new OptionNames(described, option).check(given);
        List<@Nullable Object> arguments = new ArrayList<>();
        Map<String, Object> stored = new LinkedHashMap<>();
        boolean local = false;
        for (Member member : members) {
            Object text = given.get(member.name);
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

    private Object construct(List<@Nullable Object> arguments, String option) {
        try {

            return canonical.newInstance(arguments.toArray());
        } catch (InvocationTargetException e) {
            Throwable refusal = e.getCause() == null ? e : e.getCause();
            String reason = refusal.getMessage() == null ? refusal.toString() : refusal.getMessage();
            throw new UsageException(option.isEmpty() ? reason : "In '%s': %s".formatted(option, reason), refusal);
        } catch (ReflectiveOperationException e) {
            throw new DataflowException("Cannot construct the options %s: %s".formatted(canonical.getName(), e), e);
        }
    }

    private static Constructor<?> constructorOf(Class<?> type, RecordComponent[] components) {
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical;
        } catch (NoSuchMethodException e) {
            throw new AssertionError("Every record has its canonical constructor", e);
        }
    }

    private static Member member(RecordComponent component, JavaType owner, List<JavaType> path) {
        JavaType declared =
                TypeFactory.createDefaultInstance().resolveMemberType(component.getGenericType(), owner.getBindings());
        boolean optional = declared.hasRawClass(Optional.class);
        Default fallback = component.getAnnotation(Default.class);
        // Any library's @Nullable counts: some annotate the type, others the accessor.
        boolean nullable = !declared.isPrimitive()
                && Stream.of(component.getAnnotatedType(), component.getAccessor())
                        .flatMap(element -> Arrays.stream(element.getAnnotations()))
                        .anyMatch(mark -> mark.annotationType().getSimpleName().equals("Nullable"));
        return new Member(
                component.getName(),
                OptionKind.of(optional ? declared.containedTypeOrUnknown(0) : declared, path),
                fallback == null ? null : fallback.value(),
                optional,
                nullable);
    }
}
