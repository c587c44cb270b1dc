package dev.dataflow.internal.commit;

import java.util.List;

/**
 * A writer's place in its dataflow: what a rejection must record so that its replay repeats nothing.
 *
 * @param step the number of steps before the writers
 * @param firstOfGroup the first writer of its {@link WriterGroup}, which is the first to lack an item that it refuses
 * @param earlier the writers that were added after that one, but have had the item already
 */
public record WriterPlace(String name, int index, int step, int firstOfGroup, List<Integer> earlier) {
    /** Whether the other writer lacks an item that this one has refused. */
    boolean withholdsFrom(int other) {
        return other >= firstOfGroup && !earlier.contains(other);
    }
}
