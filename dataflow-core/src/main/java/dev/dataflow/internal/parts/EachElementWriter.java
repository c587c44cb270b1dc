package dev.dataflow.internal.parts;

import dev.dataflow.Batch;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.internal.engine.ReplayRoute;
import dev.dataflow.internal.engine.RunState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each element of an item to an inner writer. */
public final class EachElementWriter<E> extends CompositeWriter<Iterable<? extends E>> {
    private final Writer<? super E> inner;

    public EachElementWriter(Writer<? super E> inner) {
        super(List.of(inner));
        this.inner = inner;
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        super.prepare(RunState.withoutHeader(context));
    }

    @Override
    public void writeAll(Batch<? extends Iterable<? extends E>> batch) throws Exception {
        List<E> elements = new ArrayList<>();
        List<Batch.Claim> claims = new ArrayList<>();
        for (int index = 0; index < batch.size(); index++) {
            Batch.Claim item = batch.claim(index);
            ReplayRoute replayed = item.outcome().replayed;
            int number = 0;
            for (E element : batch.items().get(index)) {
                String part = item.part() + number++ + ".";
                if (replayed != null && !replayed.lacks(item.writer(), part)) {
                    continue;
                }
                if (element == null) {
                    item.outcome().refuse(part, "Element %d is null.".formatted(number));
                } else {
                    elements.add(element);
                    claims.add(new Batch.Claim(item.outcome(), item.writer(), part));
                }
            }
        }
        if (!elements.isEmpty()) {
            inner.writeAll(batch.derive(elements, claims));
        }
    }

    @Override
    public Writer<Iterable<? extends E>> forDryRun() {
        return new EachElementWriter<>(inner.forDryRun());
    }

    @Override
    public @Nullable Step<Iterable<? extends E>, List<String>> upsertKeys() {
        Step<? super E, List<String>> keys = inner.upsertKeys();
        if (keys == null) {
            return null;
        }
        return elements -> {
            List<String> all = new ArrayList<>();
            for (E element : elements) {
                all.addAll(element == null ? List.of() : Objects.requireNonNull(keys.apply(element)));
            }
            return all;
        };
    }
}
