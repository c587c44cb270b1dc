package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the records of one class apart, and makes them again. */
final class RecordShape {
    private final List<Field> fields = new ArrayList<>();
    private final Constructor<?> constructor;

    RecordShape(Class<?> type) {
        try {
            for (RecordComponent component : type.getRecordComponents()) {
                fields.add(type.getDeclaredField(component.getName()));
            }
            constructor = type.getDeclaredConstructor(
                    fields.stream().map(Field::getType).toArray(Class<?>[]::new));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Every record has its fields and its constructor", e);
        }
        fields.forEach(Field::trySetAccessible);
        constructor.trySetAccessible();
    }

    /** Null if the values would not make the same record again, as with a constructor that converts them. */
    @Nullable
    Object @Nullable [] takeApart(Object record) {
        try {
            @Nullable Object[] values = valuesOf(record);
            return Arrays.deepEquals(values, valuesOf(constructor.newInstance(values))) ? values : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    private @Nullable Object[] valuesOf(Object record) throws IllegalAccessException {
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = fields.get(i).get(record);
        }
        return values;
    }

    Object make(@Nullable Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new DataflowException(
                    "A %s that waited in a temporary file could not be made again of its own values. Let its constructor depend on nothing else."
                            .formatted(constructor.getName()),
                    e);
        }
    }
}
