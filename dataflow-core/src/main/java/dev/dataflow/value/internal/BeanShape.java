package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Default;
import dev.dataflow.Header;
import dev.dataflow.Title;
import dev.dataflow.value.Names;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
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
            return new BeanShape(type, properties, headerOf(type, properties));
        }
    };

    /**
     * One component or property.
     *
     * @param setter only a bean has them
     * @param fallback the text of its {@link Default}
     * @param titles those of its {@link Title}, or else its name
     * @param required whether the source must have a column for it
     */
    public record Property(
            String name,
            Type type,
            Method getter,
            @Nullable Method setter,
            @Nullable String fallback,
            List<String> titles,
            boolean required) {

        public String title() {
            return titles.get(0);
        }

        boolean isTitled() {
            return titles.size() > 1 || !title().equals(name);
        }
    }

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
                    titles(component.getName(), component),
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
        List<Field> members = fieldsOf(type);
        List<String> fields = members.stream().map(Field::getName).toList();
        Names declared = Names.of(fields);
        Map<String, Property> properties = new TreeMap<>();
        for (Method getter : type.getMethods()) {
            String suffix = propertyOf(getter);
            if (!suffix.isEmpty()) {
                int field = declared.indexOf(suffix);
                String name =
                        field >= 0 ? fields.get(field) : Character.toLowerCase(suffix.charAt(0)) + suffix.substring(1);
                Method set = setter(type, "set" + suffix, getter.getReturnType());
                List<String> titles = titles(name, getter, set, field < 0 ? null : members.get(field));
                properties.put(
                        name,
                        new Property(name, getter.getGenericReturnType(), opened(getter), set, null, titles, false));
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

    private static List<Field> fieldsOf(@Nullable Class<?> type) {
        List<Field> fields = type == null ? new ArrayList<>() : fieldsOf(type.getSuperclass());
        for (Field field : type == null ? new Field[0] : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                fields.add(field);
            }
        }
        return fields;
    }

    private static List<String> titles(String name, @Nullable AnnotatedElement... places) {
        for (AnnotatedElement place : places) {
            Title title = place == null ? null : place.getAnnotation(Title.class);
            if (title != null) {
                List<String> titles = List.of(title.value());
                if (titles.isEmpty() || titles.stream().anyMatch(String::isBlank)) {
                    throw new DataflowException(
                            "The @Title of '%s' is empty. Give it the column's title, or remove it.".formatted(name));
                }
                return titles;
            }
        }
        return List.of(name);
    }

    private static Header headerOf(Class<?> type, List<Property> properties) {
        Header header = Header.of(properties.stream().map(Property::name).toList());
        Map<String, String> owners = new HashMap<>();
        for (Property property : properties) {
            header = header.withTitle(property.name(), property.title());
            for (String title : property.titles()) {
                String owner = owners.put(title, property.name());
                if (owner != null && !owner.equals(property.name())) {
                    throw new DataflowException(
                            "'%s' and '%s' of %s both have the title '%s'. Give each its own @Title."
                                    .formatted(owner, property.name(), type.getSimpleName(), title));
                }
            }
        }
        return header;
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
