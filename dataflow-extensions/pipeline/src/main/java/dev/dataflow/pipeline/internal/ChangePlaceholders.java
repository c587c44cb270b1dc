package dev.dataflow.pipeline.internal;

import dev.dataflow.RowChange;
import dev.dataflow.UsageException;
import dev.dataflow.handler.Item;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The placeholders of a guard's expression, whose item holds a {@link RowChange}. */
public final class ChangePlaceholders {
    /** The columns that have been named. */
    public final Set<String> columns = new LinkedHashSet<>();

    /** @throws UsageException if the names lead to nothing */
    Placeholder placeholder(String head, List<String> rest) {
        if (head.equals("kind") && rest.isEmpty()) {
            return item -> changeIn(item).kind().name();
        }
        if (rest.size() != 1 || !List.of("before", "after").contains(head)) {
            throw new UsageException(
                    "A guard sees a row's change, and no handler. Name {{ before.column }}, {{ after.column }} or {{ kind }}.");
        }
        String column = rest.get(0);
        columns.add(column);
        return head.equals("before")
                ? item -> changeIn(item).before(column)
                : item -> changeIn(item).after(column);
    }

    private static RowChange changeIn(Item item) {
        return (RowChange) item.result();
    }
}
