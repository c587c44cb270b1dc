package dev.dataflow.file.internal;

import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** Copies a record that has too many components to list them in each of its {@code with} methods. */
public final class RecordCopy {
    private RecordCopy() {}

    /** A copy with one component changed. The record's constructor checks it, and its failure is passed on. */
    @SuppressWarnings("unchecked")
    public static <R extends Record> R with(R original, String component, @Nullable Object value) {
        RecordComponent[] components = original.getClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                values[i] = components[i].getName().equals(component)
                        ? value
                        : components[i].getAccessor().invoke(original);
            }
            return (R) original.getClass().getConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException refused ? refused : new IllegalStateException(e);
        }
    }
}
