package dev.dataflow.http.internal.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.Row;
import dev.dataflow.http.internal.ServerResponse;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Notices that paging goes round in a circle. */
final class PagingLoopCheck {
    private final Set<UUID> tokens = new HashSet<>();
    private @Nullable Row firstRow;
    private @Nullable Row lastRow;
    private @Nullable Outline previous;
    private long body;

    private record Outline(Row first, Row last, long results) {}

    /** Whether this page's body is that of the page before, which had results. Known before any is handed on. */
    boolean repeatsBody(ServerResponse response) {
        long before = body;
        body = response.body().fingerprint();
        return previous != null && body == before;
    }

    void saw(Row row) {
        if (firstRow == null) {
            firstRow = row;
        }
        lastRow = row;
    }

    /** Whether the page had the results of the page before, as when a server ignores the parameter and adds a time. */
    boolean endPage(long results) {
        Outline before = previous;
        previous = firstRow == null || lastRow == null ? null : new Outline(firstRow, lastRow, results);
        firstRow = null;
        return previous != null && previous.equals(before);
    }

    boolean repeatsToken(Object token) {
        // A digest, because some cursors are kilobytes long.
        return !tokens.add(UUID.nameUUIDFromBytes(token.toString().getBytes(UTF_8)));
    }
}
