package dev.dataflow.http.internal;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a value in parsed JSON by keys and list indexes joined by dots. */
public final class JsonPaths {
    /** What a path that leads nowhere gives, as opposed to one that leads to null. */
    public static final Object MISSING = new Object();

    private JsonPaths() {}

    public static String checked(String path) {
        if (path.isBlank() || path.startsWith(".") || path.endsWith(".") || path.startsWith("$.")) {
            throw new IllegalArgumentException(
                    "'%s' is no path. Write keys joined by dots, such as data.items.".formatted(path));
        }
        return path;
    }

    public static @Nullable Object find(@Nullable Object root, String path) {
        // A key may hold dots itself, as OData's "@odata.nextLink" does.
        Object whole = member(root, path);
        int dot = path.indexOf('.');
        if (!MISSING.equals(whole) || dot < 0) {
            return whole;
        }
        Object parent = member(root, path.substring(0, dot));
        return find(parent, path.substring(dot + 1));
    }

    private static @Nullable Object member(@Nullable Object parent, String key) {
        if (parent instanceof Map<?, ?> object && object.containsKey(key)) {
            return object.get(key);
        }
        if (parent instanceof List<?> list && key.matches("\\d{1,9}") && Integer.parseInt(key) < list.size()) {
            return list.get(Integer.parseInt(key));
        }
        return MISSING;
    }
}
