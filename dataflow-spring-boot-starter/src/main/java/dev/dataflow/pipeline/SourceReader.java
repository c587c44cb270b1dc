package dev.dataflow.pipeline;

import dev.dataflow.Header;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.handler.Item;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Makes an item of each result of a pipeline's source. In all else it is that source's reader. */
record SourceReader(@Override String name, Reader<?> inner, Scope scope) implements Reader<Item> {
    @Override
    public void open(RunContext context) throws Exception {
        inner.open(scope.opened(context));
    }

    @Override
    public @Nullable Item read() throws Exception {
        Object result = inner.read();
        return result == null ? null : Item.of(result);
    }

    @Override
    public Item restore(Row input, RunContext context) throws Exception {
        return Item.of(inner.restore(input, scope.opened(context)));
    }

    @Override
    public @Nullable Header header() {
        return scope.isReshaped() ? null : inner.header();
    }

    @Override
    public long line() {
        return inner.line();
    }

    @Override
    public @Nullable Row input() {
        return inner.input();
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
