package dev.dataflow.internal.gather;

import dev.dataflow.DataflowException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The items that a table has refused only when the gathered rows were applied. They wait in memory until that commits. */
public final class LateRejections {
    private static final long MOST_CHARACTERS = 24_000_000;
    private static final int OVERHEAD = 100;
    private final Map<Long, Entry> byItem = new LinkedHashMap<>();
    private long characters;

    /** @param receipt see {@link Receipts} */
    public record Entry(long item, String receipt, String reason) {
        private long weight() {
            return (long) OVERHEAD + receipt.length() + reason.length();
        }
    }

    public void add(Entry entry) {
        if (byItem.putIfAbsent(entry.item, entry) == null) {
            characters += entry.weight();
        }
        if (characters > MOST_CHARACTERS) {
            throw new DataflowException(
                    "The table has refused more than %d rows, so the source or the table is probably wrong. It was left as it was. The last: %s"
                            .formatted(byItem.size() - 1, entry.reason));
        }
    }

    /** Gives the item another chance. */
    public void remove(long item) {
        Entry entry = byItem.remove(item);
        characters -= entry == null ? 0 : entry.weight();
    }

    public boolean contains(long item) {
        return !byItem.isEmpty() && byItem.containsKey(item);
    }

    public int size() {
        return byItem.size();
    }

    public List<Entry> entries() {
        return List.copyOf(byItem.values());
    }
}
