package dev.dataflow.pipeline.internal;

import dev.dataflow.ForwardingReader;
import dev.dataflow.Origin;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.handler.Item;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes an item of each result of a pipeline's source. In all else it is that source's reader. */
final class SourceReader<S> extends ForwardingReader<S, Item> {
    private final String name;
    private final PlaceholderScope scope;
    private @Nullable Object result;

    SourceReader(String name, Reader<S> inner, PlaceholderScope scope) {
        super(inner);
        this.name = name;
        this.scope = scope;
    }

    @Override
    public ReaderTraits<Item> traits() {
        ReaderTraits<Item> inner = super.traits();
        return inner.withName(name)
                .withHeader(scope.isReshaped() ? null : inner.header())
                .withRestorer((input, context) -> {
                    RunContext run = scope.opened(context);
                    return inner.restorer() == null ? Item.of(input) : inner.restore(input, run);
                });
    }

    @Override
    public void open(RunContext context) throws Exception {
        super.open(scope.opened(context));
    }

    @Override
    public @Nullable Item read() throws Exception {
        // Cleared first, in case the reader rejects this item.
        result = null;
        return super.read();
    }

    @Override
    protected Item convert(S item) {
        result = item;
        return Item.of(item);
    }

    /** Every result has an input, so that a replay comes through the restorer, which tells the handlers of its run. */
    @Override
    public Origin origin() {
        Origin origin = super.origin();
        if (origin.input() != null || result == null) {
            return origin;
        }
        Row fields = ResultPlaceholder.rowOf(result);
        return origin.withInput(fields != null ? fields : Row.of(Map.of("result", result)));
    }
}
