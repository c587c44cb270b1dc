package dev.dataflow;

import dev.dataflow.internal.parts.ConvertingWriter;
import dev.dataflow.internal.parts.DelegatingWriter;
import dev.dataflow.internal.parts.EachElementWriter;
import dev.dataflow.internal.parts.IdempotentWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Writers made from other things, and from other writers. */
public final class Writers {

    private Writers() {}

    public static <T> Writer<T> from(Consumer<? super T> consumer) {
        return consumer::accept;
    }

    /** Takes every item and does nothing with it, for a dataflow whose work is done by its steps. */
    public static <T> Writer<T> discard() {
        return new BatchWriter<>() {
            @Override
            public void writeAll(Batch<? extends T> batch) {}

            @Override
            public WriterTraits<T> traits() throws Exception {
                return BatchWriter.super.traits().withTargets(List.of());
            }
        };
    }

    /** Declares that the writer can take an item twice with no harm, so that its jobs resume after a crash. */
    public static <T> Writer<T> idempotent(Writer<T> writer) {
        return new IdempotentWriter<>(writer);
    }

    /**
     * Gives the inner writer its own form of each item, where several writers want different ones. The conversion runs
     * where the inner writer does, which may be {@link WriterTraits#inBackground in the background}.
     */
    public static <T, U> Writer<T> converting(
            String name, Step<? super T, ? extends U> convert, Writer<? super U> inner) {
        return new ConvertingWriter<>(name, convert, inner);
    }

    /**
     * Gives each element of an item to the inner writer. If it refuses some, the item counts as rejected. A table then
     * gets none of its elements. In any other target the others stay written, and a replay writes only the refused ones.
     */
    public static <E> Writer<Iterable<? extends E>> eachElement(Writer<? super E> inner) {
        return new EachElementWriter<>(inner);
    }

    /** Starts a writer that gives each item to the first delegate that supports it, and rejects an item that none does. */
    public static <T> Delegating<T> delegating() {
        return new Delegating<>(List.of());
    }

    /** The delegates so far, in order. */
    public static final class Delegating<T> {
        private final List<DelegatingWriter.Delegate<T>> delegates;

        private Delegating(List<DelegatingWriter.Delegate<T>> delegates) {
            this.delegates = delegates;
        }

        public Delegating<T> when(Predicate<? super T> supports, Writer<? super T> writer) {
            List<DelegatingWriter.Delegate<T>> more = new ArrayList<>(delegates);
            more.add(new DelegatingWriter.Delegate<>(supports, writer));
            return new Delegating<>(more);
        }

        @SuppressWarnings("unchecked") // The writer is given instances of the class only.
        public <S extends T> Delegating<T> when(Class<S> type, Writer<? super S> writer) {
            return when(type::isInstance, (Writer<? super T>) writer);
        }

        public Writer<T> build() {
            if (delegates.isEmpty()) {
                throw new IllegalStateException("A delegating writer needs a delegate. Call when(...) first.");
            }
            return new DelegatingWriter<>(List.copyOf(delegates));
        }
    }
}
