package dev.dataflow;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A writer that keeps its items and the calls that it got. */
class Target<T> implements Writer<T> {
    final List<T> items = new ArrayList<>();
    final List<String> calls = new ArrayList<>();
    private final Guarantee guarantee;
    private Predicate<T> refuses = item -> false;

    Target() {
        this(Guarantee.NEVER_RERUN);
    }

    Target(Guarantee guarantee) {
        this.guarantee = guarantee;
    }

    Target<T> refusing(Predicate<T> test) {
        refuses = test;
        return this;
    }

    @Override
    public void write(T item) throws Exception {
        if (refuses.test(item)) {
            throw new IllegalArgumentException("not " + item);
        }
        items.add(item);
    }

    @Override
    public WriterTraits<T> traits() throws Exception {
        return Writer.super.traits().withGuarantee(guarantee);
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        calls.add("prepare");
    }

    @Override
    public void finish() throws Exception {
        calls.add("finish");
    }

    @Override
    public void abort() {
        calls.add("abort");
    }
}
