package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Default;
import dev.dataflow.Header;
import dev.dataflow.value.Names;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The components of a record, or the properties of a bean, in the order of their declaration. */
public record BeanShape(Class<?> type, List<Property> properties, Header header) {
    private static final ClassValue<BeanShape> SHAPES = new ClassValue<>() {
        @Override
        protected BeanShape computeValue(Class<?> type) {
            List<Property> properties = type.isRecord() ? ofRecord(type) : ofBean(type);
            return new BeanShape(
                    type,
                    properties,
                    Header.of(properties.stream().map(Property::name).toList()));
        }
    };

    /**
     * One component or property.
     *
     * @param setter only a bean has them
     * @param fallback the text of its {@link Default}
     * @param required whether the source must have a column for it
     */
    public record Property(
            String name,
            Type type,
            Method getter,
            @Nullable Method setter,
            @Nullable String fallback,
            boolean required) {}

    public static BeanShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    /** Takes a record's components, or nothing for a bean. */
    public Constructor<?> constructor() {
        Class<?>[] parameters = type.isRecord()
                ? Arrays.stream(type.getRecordComponents())
                        .map(RecordComponent::getType)
                        .toArray(Class<?>[]::new)
                : new Class<?>[0];
        try {
            return opened(type.getDeclaredConstructor(parameters), type);

        } catch (ReflectiveOperationException e) {
            throw new DataflowException(
                    "Rows cannot become a %s. Make it a record, or give it setters and a constructor without parameters."
                            .formatted(type.getName()),
                    e);
        }
    }

    /** What a constructor, a getter or a setter threw. An error is no fault of an item, and is thrown on. */
    public static Throwable causeOf(ReflectiveOperationException failure) {
        if (failure.getCause() instanceof Error error) {
            throw error;
        }
        return Objects.requireNonNullElse(failure.getCause(), failure);
    }

    private static List<Property> ofRecord(Class<?> type) {
        List<Property> properties = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            Default fallback = component.getAnnotation(Default.class);
            boolean optional = fallback != null || component.getType() == Optional.class || isNullable(component);
            properties.add(new Property(
                    component.getName(),
                    component.getGenericType(),
                    opened(component.getAccessor()),
                    null,
                    fallback == null ? null : fallback.value(),
                    !optional));
        }
        return properties;
    }

    private static boolean isNullable(RecordComponent component) {
        return Stream.of(component.getAnnotatedType(), component.getAccessor())
                .flatMap(element -> Arrays.stream(element.getAnnotations()))
                .map(Annotation::annotationType)
                .anyMatch(annotation -> annotation.getSimpleName().equals("Nullable"));
    }

    private static List<Property> ofBean(Class<?> type) {
        if (type.getName().startsWith("java.") || type.isEnum()) {
            return List.of();
        }
        List<String> fields = fieldNames(type);
        Names declared = Names.of(fields);
        Map<String, Property> properties = new TreeMap<>();
        for (Method getter : type.getMethods()) {
            String suffix = propertyOf(getter);
            if (!suffix.isEmpty()) {
                int field = declared.indexOf(suffix);
                String name =
                        field >= 0 ? fields.get(field) : Character.toLowerCase(suffix.charAt(0)) + suffix.substring(1);
                Method set = setter(type, "set" + suffix, getter.getReturnType());
                properties.put(
                        name, new Property(name, getter.getGenericReturnType(), opened(getter), set, null, false));
            }
        }
        return properties.values().stream()
                .sorted(Comparator.comparingLong(property -> Integer.toUnsignedLong(fields.indexOf(property.name()))))
                .toList();
    }

    /** {@code Price} for {@code getPrice()}; empty for a method that is no getter. */
    private static String propertyOf(Method method) {
        boolean candidate = method.getParameterCount() == 0
                && method.getReturnType() != void.class
                && method.getDeclaringClass() != Object.class
                && !method.isBridge()
                && !Modifier.isStatic(method.getModifiers());
        return candidate && method.getName().matches("(get|is)\\p{Lu}.*")
                ? method.getName().replaceFirst("get|is", "")
                : "";
    }

    private static List<String> fieldNames(@Nullable Class<?> type) {
        List<String> names = type == null ? new ArrayList<>() : fieldNames(type.getSuperclass());
        for (Field field : type == null ? new Field[0] : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                names.add(field.getName());
            }
        }
        return names;
    }

    private static @Nullable Method setter(Class<?> type, String name, Class<?> parameter) {
        try {
            return opened(type.getMethod(name, parameter));

        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    private static Method opened(Method method) {
        return opened(method, method.getDeclaringClass());
    }

    private static <M extends AccessibleObject> M opened(M member, Class<?> owner) {
        if (!member.trySetAccessible()) {
            throw new DataflowException(
                    "%s is closed to reflection. Open its package in module-info.java.".formatted(owner.getName()));
        }
        return member;
    }
}
