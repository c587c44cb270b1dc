package dev.dataflow.internal.parts;

import dev.dataflow.Batch;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.internal.gather.Gathering;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives an inner writer its own form of each item. */
public final class ConvertingWriter<T, U> extends CompositeWriter<T> implements BulkLoad.Provider<T> {
    private final String name;
    private final Step<? super T, ? extends U> convert;
    private final Writer<? super U> inner;
    private volatile boolean finishing;

    public ConvertingWriter(String name, Step<? super T, ? extends U> convert, Writer<? super U> inner) {
        super(List.of(inner));
        this.name = name;
        this.convert = convert;
        this.inner = inner;
    }

    @Override
    public WriterTraits<T> traits() throws Exception {
        WriterTraits<? super U> traits = inner.traits();
        Step<? super U, List<String>> keys = traits.upsertKeys();
        return combine(
                        List.of(traits),
                        new ConvertingWriter<T, U>(name, convert, standInFor(traits)),
                        keys == null ? null : item -> keys.apply(converted(item)))
                .withName(name);
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        finishing = false;
        Gathering.noteConversion(context, this, convert, inner);
        // A target that was given no item has nothing better than the reader's columns to go by.
        super.prepare(context.withHeader(() -> finishing ? context.header() : Optional.empty()));
    }

    @Override
    public void finish() throws Exception {
        finishing = true;
        super.finish();
    }

    private U converted(T item) throws Exception {
        U converted = convert.apply(item);
        if (converted == null) {
            throw new RejectedItemException("The conversion returned null.");
        }
        return converted;
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        List<U> items = new ArrayList<>(batch.size());
        int[] origins = new int[batch.size()];
        for (int index = 0; index < batch.size(); index++) {
            try {
                origins[items.size()] = index;
                items.add(converted(batch.items().get(index)));
            } catch (Exception e) {
                batch.rejectOrThrow(index, e);
            }
        }
        batch.handOn(items, index -> origins[index], inner);
    }

    @Override
    public @Nullable BulkLoad<T, ?> bulkLoad(RowPacker packer) {
        BulkLoad<? super U, ?> load = BulkLoad.of(inner, packer);
        return load == null ? null : before(load);
    }

    private <R> BulkLoad<T, R> before(BulkLoad<? super U, R> load) {
        return new BulkLoad<>() {
            @Override
            public R convert(T item) throws Exception {
                return load.convert(converted(item));
            }

            @Override
            public void write(Batch<R> batch) throws Exception {
                load.write(batch);
            }

            @Override
            public void readAhead(List<R> items) {
                load.readAhead(items);
            }

            @Override
            public @Nullable Overlap<R> overlap() {
                return load.overlap();
            }
        };
    }
}
