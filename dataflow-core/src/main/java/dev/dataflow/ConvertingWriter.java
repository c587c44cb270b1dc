package dev.dataflow;

import java.util.ArrayList;
import java.util.List;

/** Gives an inner writer its own form of each item. */
final class ConvertingWriter<T, U> extends CompositeWriter<T> {
    private final String name;
    private final Step<? super T, ? extends U> convert;
    private final Writer<? super U> inner;

    ConvertingWriter(String name, Step<? super T, ? extends U> convert, Writer<? super U> inner) {
        super(List.of(inner));
        this.name = name;
        this.convert = convert;
        this.inner = inner;
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        List<U> items = new ArrayList<>(batch.size());
        List<Batch.Claim> claims = new ArrayList<>(batch.size());
        for (int index = 0; index < batch.size(); index++) {
            try {
                U converted = convert.apply(batch.items().get(index));
                if (converted == null) {
                    throw new RejectedItemException("The conversion returned null.");
                }
                items.add(converted);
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
    public boolean writesInBackground() {
        return inner.writesInBackground();
    }

    @Override
    public String name() {
        return name;
    }
}
