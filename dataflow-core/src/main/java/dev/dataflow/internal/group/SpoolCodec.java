package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Position;
import dev.dataflow.Row;
import dev.dataflow.internal.commit.BatchWeigher;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Java's serialization for a file that only this run sees, extended to rows, records and positions. Classes, headers and any object that
 * cannot be written stay in memory, and the file holds their numbers.
 */
final class SpoolCodec {
    private static final long MAX_PINNED_BYTES = 16 << 20;
    private static final int OBJECT_BYTES = 100;

    private final List<Object> pinned = new ArrayList<>();
    private final IdentityHashMap<Object, Pin> pins = new IdentityHashMap<>();
    private final Map<Class<?>, RecordShape> shapes = new HashMap<>();
    private long pinnedBytes;

    /** What is written in place of an object. */
    private interface Form extends Serializable {
        Object restore(SpoolCodec codec);
    }

    private record Pin(int number) implements Form {
        @Override
        public Object restore(SpoolCodec codec) {
            return codec.pinned.get(number);
        }
    }

    /** @param maker the header of a row, the shape of a record, or the class {@code Optional} */
    @SuppressWarnings("ArrayRecordComponent")
    private record Values(Object maker, @Nullable Object[] values) implements Form {
        @Override
        public Object restore(SpoolCodec codec) {
            return maker instanceof Header header
                    ? header.row(values)
                    : maker instanceof RecordShape shape ? shape.make(values) : Optional.ofNullable(values[0]);
        }
    }

    private record RowWithGaps(Header header, Map<String, @Nullable Object> given) implements Form {
        @Override
        public Object restore(SpoolCodec codec) {
            return Objects.requireNonNull(header.rowOf(given));
        }
    }

    private record EncodedPosition(@Override String encode) implements Position, Serializable {}

    /** Takes the records of one class apart, and makes them again. */
    private static final class RecordShape {
        private final List<Field> fields = new ArrayList<>();
        private final Constructor<?> constructor;

        RecordShape(Class<?> type) throws ReflectiveOperationException {
            for (RecordComponent component : type.getRecordComponents()) {
                fields.add(type.getDeclaredField(component.getName()));
            }
            constructor = type.getDeclaredConstructor(
                    fields.stream().map(Field::getType).toArray(Class<?>[]::new));
            fields.forEach(Field::trySetAccessible);
            constructor.trySetAccessible();
        }

        @Nullable
        Object[] valuesOf(Object record) throws IllegalAccessException {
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
                throw new IllegalStateException(
                        "A " + constructor.getName() + " could not be made again of its own values.", e);
            }
        }
    }

    ObjectOutputStream writer(OutputStream file) throws IOException {
        return new ObjectOutputStream(file) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object object) {
                return object instanceof String ? object : formOf(object);
            }

            @Override
            protected void writeClassDescriptor(ObjectStreamClass type) throws IOException {
                writeInt(pin(type).number);
            }
        };
    }

    ObjectInputStream reader(InputStream file) throws IOException {
        return new ObjectInputStream(file) {
            {
                enableResolveObject(true);
            }

            @Override
            protected Object resolveObject(Object object) {
                return object instanceof Form form ? form.restore(SpoolCodec.this) : object;
            }

            @Override
            protected ObjectStreamClass readClassDescriptor() throws IOException {
                return (ObjectStreamClass) pinned.get(readInt());
            }

            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) {
                return type.forClass();
            }
        };
    }

    private Object formOf(Object object) {
        if (object instanceof Row row) {
            return row.hasGaps()
                    ? new RowWithGaps(row.header(), row.given().toMap())
                    : new Values(
                            row.header(),
                            IntStream.range(0, row.size()).mapToObj(row::get).toArray());
        }
        if (object instanceof Position position) {
            return new EncodedPosition(position.encode());
        }
        if (object instanceof Optional<?> optional) {
            return new Values(Optional.class, new @Nullable Object[] {optional.orElse(null)});
        }
        if (object instanceof Record) {
            return formOfRecord(object);
        }
        return object instanceof Serializable ? object : pin(object);
    }

    private Object formOfRecord(Object record) {
        try {
            RecordShape shape = shapes.get(record.getClass());
            if (shape == null) {
                shape = new RecordShape(record.getClass());
                shapes.put(record.getClass(), shape);
            }
            @Nullable Object[] values = shape.valuesOf(record);
            // A constructor that changes its values would change them a second time.
            return Arrays.deepEquals(values, shape.valuesOf(shape.make(values)))
                    ? new Values(shape, values)
                    : pin(record);
        } catch (ReflectiveOperationException | IllegalStateException e) {
            return pin(record);
        }
    }

    private Pin pin(Object object) {
        Pin pin = pins.get(object);
        if (pin == null) {
            boolean shared =
                    object instanceof Header || object instanceof ObjectStreamClass || object instanceof RecordShape;
            pinnedBytes += OBJECT_BYTES + (shared ? 0 : BatchWeigher.weighAlone(object));
            if (pinnedBytes > MAX_PINNED_BYTES) {
                throw new DataflowException(
                        "The lines must wait in a temporary file until their keys are checked, and a %s cannot be written there. Use rows, records that keep their values as given, or Serializable classes; or group straight after a file's reader."
                                .formatted(object.getClass().getName()));
            }
            pin = new Pin(pinned.size());
            pinned.add(object);
            pins.put(object, pin);
        }
        return pin;
    }
}
