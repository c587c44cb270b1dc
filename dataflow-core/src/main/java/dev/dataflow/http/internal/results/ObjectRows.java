package dev.dataflow.http.internal.results;

import dev.dataflow.Header;
import dev.dataflow.Row;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Turns objects into rows, so that objects with the same keys share a header. Safe to use from any thread. */
final class ObjectRows {
    // Objects whose keys are data must not grow the cache without end.
    private static final int MAX_CACHED = 256;

    private final Map<List<String>, Header> known = new ConcurrentHashMap<>();
    private volatile Header last = Header.of().sparse();

    Row row(Map<?, ?> object) {
        Header header = last;
        if (!fits(header.names(), object)) {
            List<String> names = object.keySet().stream().map(String::valueOf).toList();
            if (known.size() >= MAX_CACHED) {
                known.clear();
            }
            header = known.computeIfAbsent(names, keys -> Header.of(keys).sparse());
            last = header;
        }
        return header.row(object.values().toArray());
    }

    private static boolean fits(List<String> names, Map<?, ?> object) {
        if (names.size() != object.size()) {
            return false;
        }
        int index = 0;
        for (Object key : object.keySet()) {
            if (!names.get(index++).equals(key)) {
                return false;
            }
        }
        return true;
    }
}
