package dev.dataflow.internal.parts;

import dev.dataflow.Batch;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.internal.engine.RunState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives an inner writer its own form of each item. */
public final class ConvertingWriter<T, U> extends CompositeWriter<T> {
    private final String name;
    private final Step<? super T, ? extends U> convert;
    private final Writer<? super U> inner;
    private boolean convertsAhead;
    private @Nullable Header header;
    private @Nullable RunContext innerContext;

    public ConvertingWriter(String name, Step<? super T, ? extends U> convert, Writer<? super U> inner) {
        super(List.of(inner));
        this.name = name;
        this.convert = convert;
        this.inner = inner;
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        convertsAhead = false;
        header = context.header().orElse(null);
        innerContext = RunState.withoutHeader(context);
        super.prepare(innerContext);
    }

    @Override
    public void finish() throws Exception {
        // A target that was given no item has nothing better than the reader's columns to go by.
        if (innerContext instanceof RunState run) {
            run.header = header;
        }
        super.finish();
    }

    /** From here on the items that this writer is given are the inner writer's, whatever their declared type. */
    @Override
    @SuppressWarnings("unchecked")
    public @Nullable Step<T, T> conversionAhead() {
        Step<Object, Object> further = ((Writer<Object>) inner).conversionAhead();
        convertsAhead = further != null;
        return further == null ? null : item -> (T) further.apply(converted(item));
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable Overlap<T> overlap() {
        return convertsAhead ? (Overlap<T>) inner.overlap() : null;
    }

    private U converted(T item) throws Exception {
        U converted = convert.apply(item);
        if (converted == null) {
            throw new RejectedItemException("The conversion returned null.");
        }
        return converted;
    }

    @Override
    @SuppressWarnings("unchecked")
    public void writeAll(Batch<? extends T> batch) throws Exception {
        if (convertsAhead) {
            inner.writeAll((Batch<U>) batch);
            return;
        }
        List<U> items = new ArrayList<>(batch.size());
        List<Batch.Claim> claims = new ArrayList<>(batch.size());
        for (int index = 0; index < batch.size(); index++) {
            try {
                items.add(converted(batch.items().get(index)));
                claims.add(batch.claim(index));

            } catch (Exception e) {
                batch.rejectOrThrow(index, e);
            }
        }
        if (!items.isEmpty()) {
            inner.writeAll(batch.derive(items, claims));
        }
    }

    @Override
    public @Nullable Step<T, List<String>> upsertKeys() {
        Step<? super U, List<String>> keys = inner.upsertKeys();
        return keys == null ? null : item -> keys.apply(converted(item));
    }

    @Override
    public Writer<T> forDryRun() {
        return new ConvertingWriter<T, U>(name, convert, inner.forDryRun());
    }

    @Override
    public boolean writesInBackground() {
        return inner.writesInBackground();
    }

    @Override
    public String name() {
        return name;
    }
}
