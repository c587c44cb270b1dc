package dev.dataflow.shipper.internal.push;

import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the changed fields of records and beans. */
final class FieldDifferences {
    private FieldDifferences() {}

    @SuppressWarnings("ReferenceEquality")
    static Map<String, @Nullable Object> between(@Nullable Object before, Object after, List<String> only) {
        if (before == after && !after.getClass().isRecord()) {
            throw new IllegalArgumentException(
                    "Before and after are the same %s, so no change can be seen. Copy it first."
                            .formatted(after.getClass().getSimpleName()));
        }
        Map<String, @Nullable Object> changed =
                new LinkedHashMap<>(new ToRow().apply(after).toMap());
        if (!only.isEmpty()) {
            checkNames(after.getClass(), only, changed.keySet());
            changed.keySet().retainAll(only);
        }
        if (before != null) {
            Map<String, @Nullable Object> old = new ToRow().apply(before).toMap();
            changed.entrySet().removeIf(field -> Objects.deepEquals(field.getValue(), old.get(field.getKey())));
        }
        return changed;
    }

    static void checkNames(Class<?> model, List<String> named, Collection<String> fields) {
        for (String name : named) {
            if (!fields.contains(name)) {
                throw new IllegalArgumentException("%s has no field '%s'. %sIts fields are %s."
                        .formatted(model.getSimpleName(), name, Names.hint(name, fields), fields));
            }
        }
    }
}
