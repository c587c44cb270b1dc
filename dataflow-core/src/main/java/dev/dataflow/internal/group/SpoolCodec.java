package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Position;
import dev.dataflow.Row;
import dev.dataflow.internal.FilePosition;
import dev.dataflow.internal.commit.BatchWeigher;
import dev.dataflow.internal.engine.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes outcomes to a file that only this run sees, and reads them back. Rows, records and the usual values have short forms, and Java's
 * serialization, which is several times slower, does the rest. Classes, headers and any object that cannot be written stay in memory, and
 * the file holds their numbers.
 */
final class SpoolCodec {
    private static final long MAX_PINNED_BYTES = 16 << 20;
    private static final int OBJECT_BYTES = 100;
    /** {@code writeUTF} takes 65,535 bytes, and a character may need three. */
    private static final int MAX_SHORT_TEXT = 21_845;

    private enum Tag {
        NULL,
        TEXT,
        INT,
        LONG,
        DECIMAL,
        DATE,
        LIST,
        FIXED_LIST,
        OPTIONAL,
        ROW,
        RECORD,
        LINE,
        POSITION,
        FILE_POSITION,
        PINNED,
        SERIALIZED
    }

    private static final List<Tag> TAGS = List.of(Tag.values());
    private static final Class<?> FIXED_LIST =
            Collections.unmodifiableList(new ArrayList<>()).getClass();

    private final List<Object> pinned = new ArrayList<>();
    private final IdentityHashMap<Object, Integer> pins = new IdentityHashMap<>();
    private final Map<Class<?>, RecordShape> shapes = new HashMap<>();
    private long pinnedBytes;

    final class Output extends ObjectOutputStream {
        Output(OutputStream file) throws IOException {
            super(file);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object object) {
            boolean own = !(object instanceof Serializable) || object instanceof Record || object instanceof Position;
            return own ? new ShortForm(object) : object;
        }

        @Override
        protected void writeClassDescriptor(ObjectStreamClass type) throws IOException {
            writeInt(pin(type));
        }

        private void put(@Nullable Object value) throws IOException {
            if (value == null) {
                tag(Tag.NULL);
            } else if (value instanceof String text && text.length() <= MAX_SHORT_TEXT) {
                tag(Tag.TEXT).writeUTF(text);
            } else if (value instanceof Integer number) {
                tag(Tag.INT).writeInt(number);
            } else if (value instanceof Long number) {
                tag(Tag.LONG).writeLong(number);
            } else if (value instanceof BigDecimal number && number.precision() <= 18) {
                tag(Tag.DECIMAL).writeLong(number.unscaledValue().longValue());
                writeInt(number.scale());
            } else if (value instanceof LocalDate date) {
                tag(Tag.DATE).writeLong(date.toEpochDay());
            } else if (value.getClass() == ArrayList.class || value.getClass() == FIXED_LIST) {
                tag(value.getClass() == FIXED_LIST ? Tag.FIXED_LIST : Tag.LIST).putAll(((List<?>) value).toArray());
            } else if (value instanceof Optional<?> optional) {
                tag(Tag.OPTIONAL).put(optional.orElse(null));
            } else if (value instanceof Row row) {
                putRow(row);
            } else if (value instanceof FilePosition place) {
                tag(Tag.FILE_POSITION).put(place.encode());
                put(place.file());
                writeBoolean(place.standsAlone());
                writeBoolean(place.endsFile());
            } else if (value instanceof Position position) {
                tag(Tag.POSITION).put(position.encode());
            } else if (value instanceof Outcome outcome && outcome.isGoodLine()) {
                tag(Tag.LINE).put(outcome.toGoodLine());
            } else if (value instanceof Record) {
                putRecord(value);
            } else if (value instanceof Serializable) {
                tag(Tag.SERIALIZED).writeObject(value);
            } else {
                tag(Tag.PINNED).writeInt(pin(value));
            }
        }

        private Output tag(Tag tag) throws IOException {
            writeByte(TAGS.indexOf(tag));
            return this;
        }

        private void putAll(@Nullable Object[] values) throws IOException {
            writeInt(values.length);
            for (Object value : values) {
                put(value);
            }
        }

        private void putRow(Row row) throws IOException {
            tag(Tag.ROW).writeInt(pin(row.header()));
            writeBoolean(row.hasGaps());
            if (row.hasGaps()) {
                put(row.given().toMap());
                return;
            }
            @Nullable Object[] values = new Object[row.size()];
            Arrays.setAll(values, row::get);
            putAll(values);
        }

        private void putRecord(Object record) throws IOException {
            RecordShape shape = shapes.computeIfAbsent(record.getClass(), RecordShape::new);
            @Nullable Object[] values = shape.takeApart(record);
            if (values == null) {
                tag(Tag.PINNED).writeInt(pin(record));
            } else {
                tag(Tag.RECORD).writeInt(pin(shape));
                putAll(values);
            }
        }
    }

    final class Input extends ObjectInputStream {
        Input(InputStream file) throws IOException {
            super(file);
        }

        @Override
        protected ObjectStreamClass readClassDescriptor() throws IOException {
            return (ObjectStreamClass) pinned.get(readInt());
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) {
            return type.forClass();
        }

        private @Nullable Object take() throws IOException, ClassNotFoundException {
            return switch (TAGS.get(readByte())) {
                case NULL -> null;
                case TEXT -> readUTF();
                case INT -> readInt();
                case LONG -> readLong();
                case DECIMAL -> BigDecimal.valueOf(readLong(), readInt());
                case DATE -> LocalDate.ofEpochDay(readLong());
                case LIST -> new ArrayList<>(Arrays.asList(takeAll()));
                case FIXED_LIST -> Collections.unmodifiableList(Arrays.asList(takeAll()));
                case OPTIONAL -> Optional.ofNullable(take());
                case ROW -> {
                    Header header = (Header) pinned.get(readInt());
                    yield readBoolean() ? header.rowOf(take(Map.class)) : header.row(takeAll());
                }
                case RECORD -> ((RecordShape) pinned.get(readInt())).make(takeAll());
                case LINE -> take(Outcome.GoodLine.class).toOutcome();
                case POSITION -> (Position) take(String.class)::toString;
                case FILE_POSITION -> new Place(take(String.class), take(String.class), readBoolean(), readBoolean());
                case PINNED -> pinned.get(readInt());
                case SERIALIZED -> readObject();
            };
        }

        private <T> T take(Class<T> type) throws IOException, ClassNotFoundException {
            return type.cast(Objects.requireNonNull(take()));
        }

        private @Nullable Object[] takeAll() throws IOException, ClassNotFoundException {
            @Nullable Object[] values = new Object[readInt()];
            for (int i = 0; i < values.length; i++) {
                values[i] = take();
            }
            return values;
        }
    }

    private record Place(
            @Override String encode,
            @Override String file,
            @Override boolean standsAlone,
            @Override boolean endsFile) implements FilePosition {}

    /** Stands for an object that Java's serialization meets and cannot write. */
    private static final class ShortForm implements Serializable {
        private static final long serialVersionUID = 1L;
        private transient @Nullable Object value;

        ShortForm(Object value) {
            this.value = value;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            ((Output) out).put(value);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            value = ((Input) in).take();
        }

        private @Nullable Object readResolve() {
            return value;
        }
    }

    private int pin(Object object) {
        Integer number = pins.get(object);
        if (number == null) {
            boolean ofClass = object instanceof ObjectStreamClass || object instanceof RecordShape;
            // The first rows that a header refers to are shared with those derived from it.
            pinnedBytes += OBJECT_BYTES
                    + (object instanceof Header header
                            ? (long) header.size() * OBJECT_BYTES
                            : ofClass ? 0 : BatchWeigher.weighAlone(object));
            if (pinnedBytes > MAX_PINNED_BYTES) {
                throw new DataflowException(
                        "The items must wait in a temporary file until minItems or the keys of groups are checked, and a %s cannot be written there. Use rows, records that keep their values as given, or Serializable classes; or lower minItems, or group straight after a file's reader."
                                .formatted(object.getClass().getName()));
            }
            number = pinned.size();
            pinned.add(object);
            pins.put(object, number);
        }
        return number;
    }
}
