package dev.dataflow.shipper;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one model's fields reach its subscribers. Declare it as a bean; where several apply, they do so in the beans'
 * order. It is applied when changes are shipped, so a corrected mapping also mends those that have failed.
 */
public final class FieldMapping {
    private final String model;
    private final @Nullable String subscriber;
    private final Map<String, String> names;
    private final Transform transform;

    /** Gives the value that a subscriber gets. An exception fails that change alone. */
    @FunctionalInterface
    public interface Transform {
        /** Takes the value as in {@link Change#fields}, and the field's name before it is renamed. */
        @Nullable
        Object apply(@Nullable Object value, String field, String subscriber);
    }

    private FieldMapping(String model, @Nullable String subscriber, Map<String, String> names, Transform transform) {
        this.model = model;
        this.subscriber = subscriber;
        this.names = names;
        this.transform = transform;
    }

    /** A mapping for every subscriber, which changes nothing yet. Each method returns a changed copy. */
    public static FieldMapping of(String model) {
        return new FieldMapping(model, null, Map.of(), (value, field, subscriber) -> value);
    }

    public static FieldMapping of(Class<?> model) {
        return of(Shipper.nameOf(model));
    }

    /** Applies to this subscriber only. */
    public FieldMapping to(String onlySubscriber) {
        return new FieldMapping(model, onlySubscriber, names, transform);
    }

    public FieldMapping rename(String field, String newName) {
        if (names.containsValue(newName)) {
            throw new IllegalArgumentException(
                    "Two fields of '%s' are renamed to '%s'. Give each its own name.".formatted(model, newName));
        }
        Map<String, String> more = new HashMap<>(names);
        more.put(field, newName);
        return new FieldMapping(model, subscriber, more, transform);
    }

    /** Passes every value through the function, after any that was given before. */
    public FieldMapping transform(Transform next) {
        return new FieldMapping(
                model,
                subscriber,
                names,
                (value, field, to) -> next.apply(transform.apply(value, field, to), field, to));
    }

    /** The change as this subscriber gets it. */
    public Change apply(Change change, String to) {
        if (!model.equals(change.model()) || (subscriber != null && !subscriber.equals(to))) {
            return change;
        }
        Map<String, @Nullable Object> mapped = new LinkedHashMap<>();
        change.fields().forEach((field, value) -> {
            String name = names.getOrDefault(field, field);
            if (mapped.containsKey(name)) {
                throw new IllegalArgumentException(
                        "Two fields of '%s' would be named '%s'. Rename the other too.".formatted(model, name));
            }
            mapped.put(name, transform.apply(value, field, to));
        });
        return new Change(model, change.id(), change.kind(), Collections.unmodifiableMap(mapped));
    }
}
