package dev.dataflow.spring.batch.internal;

import dev.dataflow.DataflowException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.util.SerializationUtils;

/**
 * A copy of an {@link ExecutionContext}, and how many items were read after it was made. It is stored by Java
 * serialization, as Spring Batch stores it, because readers expect their values back with the same classes.
 */
record SavedContext(Map<String, Object> entries, int itemsSince) {
    static final SavedContext NONE = new SavedContext(Map.of(), 0);

    /** Whoever can write to the job table must not thereby get to run code. */
    private static final ObjectInputFilter PLAIN_VALUES = ObjectInputFilter.Config.createFilter(
            "maxdepth=20;java.lang.*;java.util.*;java.math.*;java.time.*;java.sql.*;!*");

    static SavedContext of(ExecutionContext context) {
        Map<String, Object> entries = new HashMap<>();
        context.entrySet().forEach(entry -> entries.put(entry.getKey(), copy(entry.getValue())));
        return new SavedContext(entries, 0);
    }

    /** The reader may go on changing a value that it has put into the context. */
    private static Object copy(Object value) {
        if (value instanceof String || value instanceof Integer || value instanceof Long) {
            return value;
        }
        if (value.getClass() == LinkedHashMap.class) {
            LinkedHashMap<Object, Object> map = new LinkedHashMap<>((Map<?, ?>) value);
            map.replaceAll((key, element) -> element == null ? null : copy(element));
            return map;
        }
        return value instanceof Serializable other ? SerializationUtils.clone(other) : value;
    }

    SavedContext next() {
        return new SavedContext(entries, itemsSince + 1);
    }

    SavedContext with(String key, String value) {
        Map<String, Object> more = new HashMap<>(entries);
        more.put(key, value);
        return new SavedContext(more, itemsSince);
    }

    ExecutionContext restore() {
        return new ExecutionContext(entries);
    }

    String encode() {
        return itemsSince + ":" + Base64.getEncoder().encodeToString(SerializationUtils.serialize(entries));
    }

    @SuppressWarnings({"unchecked", "BanSerializableRead"})
    static SavedContext decode(String text) {
        int colon = text.indexOf(':');
        try (ObjectInputStream in = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text.substring(colon + 1))))) {
            in.setObjectInputFilter(PLAIN_VALUES);
            return new SavedContext((Map<String, Object>) in.readObject(), Integer.parseInt(text, 0, colon, 10));
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            throw new DataflowException(
                    "The reader's ExecutionContext cannot be restored: it may hold only the JDK's texts, numbers, dates"
                            + " and collections. Retry the job from the start.",
                    e);
        }
    }
}
