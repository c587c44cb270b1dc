package dev.dataflow;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the memory that items hold, so that batches are bounded in bytes. Small items are only sampled. */
final class Weigher {
    static final long BATCH_BYTES = 4L << 20;

    private static final int SMALL = 2_048;
    private static final int SAMPLE_EVERY = 32;
    private static final int MAX_DEPTH = 4;
    private static final int ELEMENTS_SAMPLED = 16;
    private static final long WORD = 8;

    private static final ClassValue<List<Field>> REFERENCES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())
                            && !field.getType().isPrimitive()
                            && field.trySetAccessible()) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private long sampled;
    private int untilSample;

    long weigh(Outcome outcome) {
        if (!outcome.isLive() && !outcome.isRefused()) {
            return 0;
        }
        if (untilSample-- <= 0) {
            sampled = Math.max(estimate(outcome.isLive() ? outcome.value() : null, 0), estimate(outcome.read(), 0));
            untilSample = sampled < SMALL ? SAMPLE_EVERY : 0;
        }
        return Math.max(sampled, outcome.size);
    }

    private static long estimate(@Nullable Object item, int depth) {
        if (item instanceof CharSequence text) {
            return WORD + text.length();
        }
        if (item instanceof byte[] bytes) {
            return WORD + bytes.length;
        }
        if (item == null || depth >= MAX_DEPTH) {
            return WORD;
        }
        long total = WORD;
        if (item instanceof Row row) {
            for (int i = 0; i < row.size(); i++) {
                total += estimate(row.get(i), depth + 1);
            }
        } else if (item instanceof Object[] array) {
            total += estimateAll(Arrays.asList(array), depth);
        } else if (item.getClass().getName().startsWith("java.util.")) {
            // Only the JDK's own collections: looking into a lazy one, such as an entity's, would load it.
            if (item instanceof Collection<?> collection) {
                total += estimateAll(collection, depth);
            } else if (item instanceof Map<?, ?> map) {
                total += estimateAll(map.values(), depth);
            }
        } else {
            for (Field field : REFERENCES.get(item.getClass())) {
                total += estimate(valueOf(field, item), depth + 1);
            }
        }
        return total;
    }

    private static long estimateAll(Collection<?> elements, int depth) {
        long total = 0;
        int seen = 0;
        for (Object element : elements) {
            total += estimate(element, depth + 1);
            if (++seen == ELEMENTS_SAMPLED) {
                return total * elements.size() / seen;
            }
        }
        return total;
    }

    private static @Nullable Object valueOf(Field field, Object item) {
        try {
            return field.get(item);
        } catch (IllegalAccessException e) {
            throw new LinkageError("The field was made accessible: " + field, e);
        }
    }
}
