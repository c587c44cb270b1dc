package dev.dataflow.internal.parts;

import dev.dataflow.Batch;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Gives each item to the first delegate that supports it. Each delegate gets its items in order. */
public final class DelegatingWriter<T> extends CompositeWriter<T> {
    private static final int NONE = -1;

    private final List<Delegate<T>> delegates;
    private final List<Writer<? super T>> writers;

    /** The writers that write one item at a time and cannot take it back, by their places in the list. */
    private final BitSet irreversible = new BitSet();

    /** A writer, and the items that it is for. */
    public record Delegate<T>(Predicate<? super T> supports, Writer<? super T> writer) {}

    public DelegatingWriter(List<Delegate<T>> delegates) {
        super(writersOf(delegates));
        this.delegates = delegates;
        this.writers = writersOf(delegates);
    }

    /** A writer that stands behind two conditions is still prepared and finished once. */
    private static <T> List<Writer<? super T>> writersOf(List<Delegate<T>> delegates) {
        return delegates.stream()
                .<Writer<? super T>>map(Delegate::writer)
                .distinct()
                .toList();
    }

    @Override
    public WriterTraits<T> traits() throws Exception {
        List<WriterTraits<? super T>> all = new ArrayList<>();
        List<Writer<? super T>> standIns = new ArrayList<>();
        for (Writer<? super T> writer : writers) {
            WriterTraits<? super T> traits = writer.traits();
            irreversible.set(
                    all.size(),
                    traits.batchSize() == 0 && traits.targets().stream().anyMatch(it -> it.dataSource() == null));
            all.add(traits);
            standIns.add(standInFor(traits));
        }
        Writer<T> dryRun = new DelegatingWriter<>(delegates.stream()
                .map(it -> new Delegate<T>(it.supports, standIns.get(writers.indexOf(it.writer))))
                .toList());
        boolean keyed = all.stream()
                .allMatch(it -> it.upsertKeys() != null || it.targets().isEmpty());
        Step<T, List<String>> keysOfChosen = item -> {
            int chosen = choose(item);
            Step<? super T, List<String>> keys =
                    chosen == NONE ? null : all.get(chosen).upsertKeys();
            return keys == null ? List.of() : keys.apply(item);
        };
        return combine(all, dryRun, keyed ? keysOfChosen : null);
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        int[] chosen = new int[batch.size()];
        for (int index = 0; index < chosen.length; index++) {
            chosen[index] = choose(batch, index);
        }
        for (int writer = 0; writer < writers.size(); writer++) {
            int wanted = writer;
            if (!irreversible.get(writer)) {
                IntStream its = IntStream.range(0, chosen.length).filter(index -> chosen[index] == wanted);
                handOn(batch, its.toArray(), writer);
            }
        }
        // Last, and in the items' order: after a failure, what has been written is then all that came before it.
        for (int index = 0; index < chosen.length; index++) {
            if (chosen[index] != NONE && irreversible.get(chosen[index])) {
                handOn(batch, new int[] {index}, chosen[index]);
            }
        }
    }

    private void handOn(Batch<? extends T> batch, int[] origins, int writer) throws Exception {
        List<T> items = Arrays.stream(origins).<T>mapToObj(batch.items()::get).toList();
        batch.handOn(items, index -> origins[index], writers.get(writer));
    }

    private int choose(Batch<? extends T> batch, int index) throws Exception {
        try {
            int chosen = choose(batch.items().get(index));
            if (chosen == NONE) {
                batch.reject(index, "No delegate supports this item.");
            }
            return chosen;
        } catch (RuntimeException e) {
            batch.rejectOrThrow(index, e);
            return NONE;
        }
    }

    private int choose(T item) {
        for (Delegate<T> delegate : delegates) {
            if (delegate.supports.test(item)) {
                return writers.indexOf(delegate.writer);
            }
        }
        return NONE;
    }
}
