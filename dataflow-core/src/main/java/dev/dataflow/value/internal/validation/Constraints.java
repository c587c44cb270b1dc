package dev.dataflow.value.internal.validation;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.value.internal.BeanShape;
import dev.dataflow.value.internal.Converters;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds out whether a class has Jakarta constraints without starting a validator, which takes half a second. */
public final class Constraints {

    private static final String CONSTRAINT = "jakarta.validation.Constraint";
    private static final String VALID = "jakarta.validation.Valid";
    private static final List<String> IN_CLASS_FILES = List.of(
            "Ljakarta/validation/constraints/", "Ljakarta/validation/Valid;", "Lorg/hibernate/validator/constraints/");
    private static final boolean HAS_API = hasApi();

    private static final ClassValue<Boolean> DECLARED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (type.getName().startsWith("java.")) {
                return false;
            }
            boolean declared = HAS_API ? showsInAnnotations(type) : showsInClassFile(type);
            for (Class<?> implemented : type.getInterfaces()) {
                declared |= get(implemented);
            }
            return declared || (type.getSuperclass() != null && get(type.getSuperclass()));
        }
    };

    private Constraints() {}

    /**
     * The validator for items of this type; null if it has no constraints.
     *
     * @throws DataflowException if it has some, and there is no validator
     */
    public static @Nullable ItemValidator validatorFor(Class<?> type, RunContext context) {
        noticeUncascaded(type, context);
        return DECLARED.get(type) ? validator(type.getSimpleName() + " has validation constraints", context) : null;
    }

    static boolean areOn(Class<?> type) {
        return DECLARED.get(type);
    }

    /** @param need why one is needed, as the start of a sentence */
    static ItemValidator validator(String need, RunContext context) {
        ItemValidator validator = HAS_API ? ItemValidator.of(context.job()) : null;
        if (validator == null) {
            throw new DataflowException(
                    need + ", but there is no validator on the class path. Add " + ItemValidator.ARTIFACTS + ".");
        }
        return validator;
    }

    /** Jakarta passes over a nested object's constraints unless told otherwise, which is easily forgotten. */
    private static void noticeUncascaded(Class<?> type, RunContext context) {
        for (BeanShape.Property property : BeanShape.of(type).properties()) {
            Class<?> nested = elementOf(property.type());
            if (areOn(nested) && !(HAS_API && cascades(property))) {
                context.notice(
                        "valid:" + type.getName() + "." + property.name(),
                        "The constraints of %s are not checked in %s. Mark its '%s' @Valid to have them checked."
                                .formatted(nested.getSimpleName(), type.getSimpleName(), property.name()));
            }
        }
    }

    private static boolean cascades(BeanShape.Property property) {
        Predicate<Class<?>> valid = annotation -> annotation.getName().equals(VALID);
        Method getter = property.getter();
        return has(getter, valid)
                || has(getter.getAnnotatedReturnType(), valid)
                || Arrays.stream(getter.getDeclaringClass().getDeclaredFields())
                        .anyMatch(field -> field.getName().equals(property.name())
                                && (has(field, valid) || has(field.getAnnotatedType(), valid)));
    }

    /** The class itself, or that of the elements of a list, a map, an array or an optional. */
    static Class<?> elementOf(Type type) {
        Class<?> raw = Converters.boxed(type);
        if (type instanceof ParameterizedType generic && raw.getName().startsWith("java.")) {
            Type[] arguments = generic.getActualTypeArguments();
            return elementOf(arguments[arguments.length - 1]);
        }
        return raw.isArray() ? elementOf(raw.getComponentType()) : raw;
    }

    private static boolean hasApi() {
        try {
            Class.forName(CONSTRAINT, false, Constraints.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private static boolean showsInAnnotations(Class<?> type) {
        Predicate<Class<?>> kind = Constraints::isConstraint;
        boolean found = has(type, kind);
        for (Field field : type.getDeclaredFields()) {
            found = found || has(field, kind) || has(field.getAnnotatedType(), kind);
        }
        for (Method method : type.getDeclaredMethods()) {
            boolean getter = method.getParameterCount() == 0 && !Modifier.isStatic(method.getModifiers());
            found = found || (getter && (has(method, kind) || has(method.getAnnotatedReturnType(), kind)));
        }
        return found;
    }

    private static boolean has(AnnotatedElement element, Predicate<Class<?>> kind) {
        for (Annotation annotation : element.getAnnotations()) {
            if (kind.test(annotation.annotationType())) {
                return true;
            }
        }
        return element instanceof AnnotatedParameterizedType generic
                && Arrays.stream(generic.getAnnotatedActualTypeArguments()).anyMatch(argument -> has(argument, kind));
    }

    private static boolean isConstraint(Class<?> annotation) {
        // A constraint that is repeated shows as an annotation whose value is an array of them.
        return annotation.getName().equals(VALID)
                || has(annotation, meta -> meta.getName().equals(CONSTRAINT))
                || Arrays.stream(annotation.getDeclaredMethods())
                        .map(member -> member.getReturnType().getComponentType())
                        .anyMatch(held -> held != null && held.isAnnotation() && isConstraint(held));
    }

    /** Reflection leaves out annotations whose classes are missing, as when the API was there only at compile time. */
    private static boolean showsInClassFile(Class<?> type) {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            String bytes = file == null ? "" : new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            return IN_CLASS_FILES.stream().anyMatch(bytes::contains);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
