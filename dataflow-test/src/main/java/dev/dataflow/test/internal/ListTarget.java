package dev.dataflow.test.internal;

import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import java.util.ArrayList;
import java.util.List;

/** A target in memory whose writers keep a guarantee perfectly, so that whatever goes wrong in it is the reader's fault. */
public final class ListTarget {
    private final List<Object> items = new ArrayList<>();

    public List<Object> items() {
        return List.copyOf(items);
    }

    public void clear() {
        items.clear();
    }

    public Writer<Object> writer(Guarantee guarantee) {
        List<Object> taken = guarantee == Guarantee.ALL_OR_NOTHING ? new ArrayList<>() : items;
        return new Writer<>() {
            @Override
            public WriterTraits<Object> traits() throws Exception {
                return Writer.super.traits().withGuarantee(guarantee);
            }

            @Override
            public void prepare(RunContext context) {
                // What the checkpoint does not count is dropped, as a rollback would drop it.
                taken.subList((int) context.counts().written(), taken.size()).clear();
            }

            @Override
            public void write(Object item) {
                taken.add(item);
            }

            @Override
            public void finish() {
                if (guarantee == Guarantee.ALL_OR_NOTHING) {
                    items.clear();
                    items.addAll(taken);
                }
            }
        };
    }
}
