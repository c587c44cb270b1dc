package dev.dataflow.internal.parts;

import dev.dataflow.Batch;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives each item to the first delegate that supports it. Each delegate gets its items in order. */
public final class DelegatingWriter<T> extends CompositeWriter<T> {
    private final List<Delegate<T>> delegates;
    private final List<Writer<? super T>> writers;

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
    public void writeAll(Batch<? extends T> batch) throws Exception {
        List<@Nullable Writer<? super T>> chosen = new ArrayList<>();
        for (int index = 0; index < batch.size(); index++) {
            chosen.add(choose(batch, index));
        }
        for (Writer<? super T> writer : writers) {
            List<T> items = new ArrayList<>();
            List<Batch.Claim> claims = new ArrayList<>();
            for (int index = 0; index < batch.size(); index++) {
                if (writer.equals(chosen.get(index))) {
                    items.add(batch.items().get(index));
                    claims.add(batch.claim(index));
                }
            }
            if (!items.isEmpty()) {
                writer.writeAll(batch.derive(items, claims));
            }
        }
    }

    @Override
    public Writer<T> forDryRun() {
        Map<Writer<? super T>, Writer<? super T>> standIns = new HashMap<>();
        return new DelegatingWriter<>(delegates.stream()
                .map(it -> new Delegate<T>(it.supports, standIns.computeIfAbsent(it.writer, Writer::forDryRun)))
                .toList());
    }

    @Override
    public @Nullable Step<T, List<String>> upsertKeys() {
        List<@Nullable Step<? super T, List<String>>> keys = new ArrayList<>();
        delegates.forEach(delegate -> keys.add(delegate.writer.upsertKeys()));
        if (keys.contains(null)) {
            return null;
        }
        return item -> {
            for (int i = 0; i < keys.size(); i++) {
                if (delegates.get(i).supports.test(item)) {
                    return Objects.requireNonNull(keys.get(i)).apply(item);
                }
            }
            return List.of();
        };
    }

    private @Nullable Writer<? super T> choose(Batch<? extends T> batch, int index) throws Exception {
        try {
            for (Delegate<T> delegate : delegates) {
                if (delegate.supports.test(batch.items().get(index))) {
                    return delegate.writer;
                }
            }
            batch.reject(index, "No delegate supports this item.");
        } catch (RuntimeException e) {
            batch.rejectOrThrow(index, e);
        }
        return null;
    }
}
