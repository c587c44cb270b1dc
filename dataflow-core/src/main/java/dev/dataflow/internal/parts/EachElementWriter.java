package dev.dataflow.internal.parts;

import dev.dataflow.Batch;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Gives each element of an item to an inner writer. */
public final class EachElementWriter<E> extends CompositeWriter<Iterable<? extends E>> {
    private final Writer<? super E> inner;

    public EachElementWriter(Writer<? super E> inner) {
        super(List.of(inner));
        this.inner = inner;
    }

    @Override
    public WriterTraits<Iterable<? extends E>> traits() throws Exception {
        WriterTraits<? super E> traits = inner.traits();
        Step<? super E, List<String>> keys = traits.upsertKeys();
        Step<Iterable<? extends E>, List<String>> allKeys = keys == null ? null : elements -> keysOf(elements, keys);
        // Twice, since one item causes several writes.
        return combine(List.of(traits, traits), new EachElementWriter<E>(standInFor(traits)), allKeys)
                .withName(traits.name());
    }

    private List<String> keysOf(Iterable<? extends E> elements, Step<? super E, List<String>> keys) throws Exception {
        List<String> all = new ArrayList<>();
        for (E element : elements) {
            all.addAll(element == null ? List.of() : Objects.requireNonNull(keys.apply(element)));
        }
        return all;
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        super.prepare(context.withHeader(Optional::empty));
    }

    @Override
    public void writeAll(Batch<? extends Iterable<? extends E>> batch) throws Exception {
        batch.<E>handOnElements(elements -> elements, inner);
    }
}
