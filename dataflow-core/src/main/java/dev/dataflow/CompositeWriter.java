package dev.dataflow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A writer that hands its items to inner writers, and has their life and the weakest of their abilities. */
abstract class CompositeWriter<T> implements BatchWriter<T> {
    private final List<? extends Writer<?>> inner;
    private final PreparedWriters life;

    CompositeWriter(List<? extends Writer<?>> inner) {
        this.inner = inner;
        this.life = new PreparedWriters(inner);
    }

    /** Whether one of the writers, or one inside it, starts again from nothing and so can never resume. */
    static boolean anyStartsAfresh(List<? extends Writer<?>> writers, RunContext context) throws Exception {
        for (Writer<?> writer : writers) {
            if (writer instanceof CompositeWriter<?> composite
                    ? anyStartsAfresh(composite.inner, context)
                    : writer.guarantee(context) == Guarantee.ALL_OR_NOTHING) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<String> columns() throws Exception {
        return life.columns();
    }

    @Override
    public Guarantee guarantee(RunContext context) throws Exception {
        return life.guarantee(context);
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
