package dev.dataflow.file.internal;

import dev.dataflow.UsageException;
import java.lang.reflect.RecordComponent;

/** Copies a record of options with one component changed. */
public final class Copies {
    private Copies() {}

    @SuppressWarnings("unchecked")
    public static <R extends Record> R with(R options, String name, Object value) {
        RecordComponent[] components = options.getClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        Object[] values = new Object[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                values[i] = components[i].getName().equals(name)
                        ? value
                        : components[i].getAccessor().invoke(options);
            }
            return (R) options.getClass().getConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof UsageException refusal ? refusal : new IllegalArgumentException(name, e);
        }
    }
}
