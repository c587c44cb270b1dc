package dev.dataflow.http.internal.results;

import dev.dataflow.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Notices a result that changed after its page was read and came again on a later one. Those behind it have then moved
 * up by one place, and where pages are counted, one of them onto a page that was read already.
 */
final class MovedResultCheck {
    private static final int MOST_KEPT = 100_000;
    private static final List<String> NAMES = List.of("id", "_id", "uuid");

    private final Map<Object, Seen> byId = new HashMap<>();
    private boolean idsAreUnique = true;
    private boolean moved;

    private record Seen(long page, int content) {}

    void saw(Row row, long page) {
        Object id = idOf(row);
        if (id == null) {
            return;
        }
        Seen now = new Seen(page, row.hashCode());
        Seen before = byId.size() < MOST_KEPT ? byId.put(id, now) : byId.get(id);
        if (before != null) {
            idsAreUnique &= before.page != page;
            moved |= before.content != now.content;
        }
    }

    boolean any() {
        return moved && idsAreUnique;
    }

    private static @Nullable Object idOf(Row row) {
        for (String name : NAMES) {
            int index = row.header().indexOf(name);
            if (index >= 0) {
                return row.get(index);
            }
        }
        return null;
    }
}
