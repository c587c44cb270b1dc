package dev.dataflow.spring.batch.internal;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A reader, processor or writer, with all that it delegates to. Wrappers have no getters, so their fields are read. */
final class DelegateChain {
    private final List<Object> all = new ArrayList<>();

    DelegateChain(Object outermost) {
        add(outermost);
    }

    private void add(@Nullable Object value) {
        if (value instanceof Collection<?> several && !isPart(value.getClass())) {
            several.forEach(this::add);
        } else if (value != null && !all.contains(value)) {
            all.add(value);
            ReflectionUtils.doWithFields(
                    value.getClass(),
                    field -> add(field.get(value)),
                    field -> holdsParts(field) && field.trySetAccessible());
        }
    }

    private static boolean holdsParts(Field field) {
        return isPart(field.getType())
                || isPart(ResolvableType.forField(field)
                        .asCollection()
                        .getGeneric()
                        .toClass());
    }

    private static boolean isPart(Class<?> type) {
        return Stream.of(ItemReader.class, ItemProcessor.class, ItemWriter.class)
                .anyMatch(kind -> kind.isAssignableFrom(type));
    }

    /** By name, because some of Spring Batch's classes cannot be loaded without their libraries. */
    boolean include(String simpleName) {
        return all.stream()
                .flatMap(part -> Stream.<Class<?>>iterate(part.getClass(), Objects::nonNull, Class::getSuperclass))
                .anyMatch(type -> type.getSimpleName().equals(simpleName));
    }

    /** The resources that the parts were given, such as a reader's file. Call it before they open, and move on to others. */
    List<Resource> resources() {
        List<Resource> found = new ArrayList<>();
        for (Object part : all) {
            ReflectionUtils.doWithFields(
                    part.getClass(),
                    field -> {
                        Object value = field.get(part);
                        if (value != null) {
                            found.addAll(
                                    value instanceof Resource[] several ? List.of(several) : List.of((Resource) value));
                        }
                    },
                    field -> (field.getType() == Resource.class || field.getType() == Resource[].class)
                            && field.trySetAccessible());
        }
        return found;
    }

    /**
     * This is the container's job, but a part that is made for one dataflow is no bean. An
     * application's own method is not called, since it may not bear a second call.
     */
    void initialize() throws Exception {
        for (Object part : all) {
            if (part instanceof InitializingBean bean
                    && ClassUtils.getMethod(part.getClass(), "afterPropertiesSet")
                            .getDeclaringClass()
                            .getName()
                            .startsWith("org.springframework.batch.")) {
                bean.afterPropertiesSet();
            }
        }
    }
}
