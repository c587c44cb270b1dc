package dev.dataflow.internal.commit;

import dev.dataflow.Row;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Roughly weighs the objects of one class, in bytes. There is one for each class, rather than one method for all, so that
 * the JIT compiler does not copy the whole recursion into every stage of the engine.
 */
interface SizeEstimator {
    long WORD = 8;
    int MAX_DEPTH = 4;
    int ELEMENTS_SAMPLED = 16;

    ClassValue<SizeEstimator> BY_CLASS = new ClassValue<>() {
        @Override
        protected SizeEstimator computeValue(Class<?> type) {
            return of(type);
        }
    };

    long contentOf(Object item, int depth);

    static long weigh(@Nullable Object item, int depth) {
        return item == null || depth > MAX_DEPTH
                ? WORD
                : WORD + BY_CLASS.get(item.getClass()).contentOf(item, depth + 1);
    }

    private static SizeEstimator of(Class<?> type) {
        if (CharSequence.class.isAssignableFrom(type)) {
            return (item, depth) -> ((CharSequence) item).length();
        }
        if (type == byte[].class) {
            return (item, depth) -> ((byte[]) item).length;
        }
        if (type == Row.class) {
            return (item, depth) -> weighRow((Row) item, depth);
        }
        if (Object[].class.isAssignableFrom(type)) {
            return (item, depth) -> weighAll(Arrays.asList((Object[]) item), ELEMENTS_SAMPLED, depth);
        }
        // Only the JDK's own collections: looking into a lazy one, such as an entity's, would load it.
        if (!type.getName().startsWith("java.")) {
            return ofFields(type);
        }
        if (Collection.class.isAssignableFrom(type)) {
            return (item, depth) -> weighAll((Collection<?>) item, ELEMENTS_SAMPLED, depth);
        }
        if (Map.class.isAssignableFrom(type)) {
            return (item, depth) -> weighAll(((Map<?, ?>) item).values(), ELEMENTS_SAMPLED, depth);
        }
        return (item, depth) -> WORD;
    }

    private static SizeEstimator ofFields(Class<?> type) {
        List<Field> references = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                        && !field.getType().isPrimitive()
                        && field.trySetAccessible()) {
                    references.add(field);
                }
            }
        }
        return (item, depth) -> {
            long total = 0;
            try {
                for (Field field : references) {
                    total += weigh(field.get(item), depth);
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError("The fields of " + type + " were made accessible", e);
            }
            return total;
        };
    }

    private static long weighRow(Row row, int depth) {
        long total = 0;
        for (int i = 0; i < row.size(); i++) {
            total += weigh(row.get(i), depth);
        }
        return total;
    }

    private static long weighAll(Collection<?> elements, int sampled, int depth) {
        long total = 0;
        int seen = 0;
        for (Object element : elements) {
            total += weigh(element, depth);
            if (++seen == sampled) {
                return total * elements.size() / seen;
            }
        }
        return total;
    }
}
