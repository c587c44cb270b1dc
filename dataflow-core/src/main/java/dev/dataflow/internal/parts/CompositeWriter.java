package dev.dataflow.internal.parts;

import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A writer that hands its items to inner writers, and has their life and the weakest of their abilities. */
public abstract class CompositeWriter<T> implements BatchWriter<T> {
    private final List<? extends Writer<?>> inner;
    private final PreparedWriters life;

    public CompositeWriter(List<? extends Writer<?>> inner) {
        this.inner = inner;
        this.life = new PreparedWriters(inner);
    }

    public Set<Guarantee> guarantees(RunContext context) throws Exception {
        return life.guarantees(context);
    }

    @Override
    public List<String> columns() throws Exception {
        return life.columns();
    }

    @Override
    public Guarantee guarantee(RunContext context) throws Exception {
        return Guarantee.weakest(guarantees(context));
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        life.prepare(context);
    }

    @Override
    public void finish() throws Exception {
        life.finish();
    }

    @Override
    public void abort() throws Exception {
        life.abort();
    }

    @Override
    public int batchSize() {
        return inner.stream().mapToInt(Writer::batchSize).min().orElse(0);
    }

    @Override
    public @Nullable String name() {
        return inner.size() == 1 ? inner.get(0).name() : null;
    }
}
