package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.Header;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import dev.dataflow.pipeline.internal.ResultPlaceholder;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes an item of each result of a pipeline's source. In all else it is that source's reader. */
public final class SourceReader implements Reader<Item> {
    private final String name;
    private final Reader<?> inner;
    private final PlaceholderScope scope;
    private @Nullable Object result;

    public SourceReader(String name, Reader<?> inner, PlaceholderScope scope) {
        this.name = name;
        this.inner = inner;
        this.scope = scope;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void open(RunContext context) throws Exception {
        inner.open(scope.opened(context));
    }

    @Override
    public @Nullable Item read() throws Exception {
        // Cleared first, in case the reader rejects this item.
        result = null;
        result = inner.read();
        return result == null ? null : Item.of(result);
    }

    @Override
    public Item restore(Row input, RunContext context) throws Exception {
        RunContext run = scope.opened(context);
        boolean restores = !inner.getClass()
                .getMethod("restore", Row.class, RunContext.class)
                .getDeclaringClass()
                .equals(Reader.class);
        return Item.of(restores ? inner.restore(input, run) : input);
    }

    @Override
    public @Nullable Header header() {
        return scope.isReshaped() ? null : inner.header();
    }

    @Override
    public long line() {
        return inner.line();
    }

    /** Every result has one, so that a replay comes through {@link #restore}, which tells the handlers of its run. */
    @Override
    public @Nullable Row input() {
        Row input = inner.input();
        if (input != null || result == null) {
            return input;
        }
        Row fields = ResultPlaceholder.rowOf(result);
        return fields != null ? fields : Row.of(Map.of("result", result));
    }

    @Override
    public boolean passedGoodItems() {
        return inner.passedGoodItems();
    }

    @Override
    public double progress() {
        return inner.progress();
    }

    @Override
    public int size() {
        return inner.size();
    }

    @Override
    public @Nullable Position position() {
        return inner.position();
    }

    @Override
    public boolean mayRepeat() {
        return inner.mayRepeat();
    }

    @Override
    public boolean ready() throws Exception {
        return inner.ready();
    }

    @Override
    public void committed(Position position) throws Exception {
        inner.committed(position);
    }

    @Override
    public void finish() throws Exception {
        inner.finish();
    }

    @Override
    public void close() throws IOException {
        inner.close();
    }
}
