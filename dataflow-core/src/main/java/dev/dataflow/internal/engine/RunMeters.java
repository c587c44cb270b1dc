package dev.dataflow.internal.engine;

import dev.dataflow.Progress;
import dev.dataflow.Progress.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts and times the parts of a run. Reading the clock around each call would cost more than most steps do, so the job's
 * thread only says where it is, and the {@link RunTicker} looks from time to time.
 */
public final class RunMeters {
    private static final int NOWHERE = -1;

    private final List<Meter> all = new ArrayList<>();
    private final AtomicInteger current = new AtomicInteger(NOWHERE);
    private final int steps;
    private volatile @Nullable Double share;

    /** One thread at a time counts; others may see a count that is a moment old. */
    public final class Meter {
        public long items;
        public long rejected;

        /** For a step, the last item of the source that it was called for. */
        long reached;

        private final Kind kind;
        volatile String name;
        private final int index = all.size();
        private final AtomicLong nanos = new AtomicLong();

        private Meter(Kind kind, String name) {
            this.kind = kind;
            this.name = name;
        }

        /** The job's thread is in this part from now until it enters another. */
        void enter() {
            current.setOpaque(index);
        }

        public void add(long elapsedNanos) {
            nanos.addAndGet(elapsedNanos);
        }

        private Progress.Part snapshot() {
            return new Progress.Part(kind, name, items, rejected, TimeUnit.NANOSECONDS.toMillis(nanos.get()));
        }
    }

    public RunMeters(DataflowPlan plan) {
        steps = plan.steps().size();
        all.add(new Meter(Kind.READER, plan.reader().traits().name()));
        plan.steps().forEach(step -> all.add(new Meter(Kind.STEP, step.name())));
        for (int writer = 0; writer < plan.writers().size(); writer++) {
            all.add(new Meter(Kind.WRITER, "writer"));
        }
    }

    Meter reader() {
        return all.get(0);
    }

    Meter step(int index) {
        return all.get(1 + index);
    }

    public Meter writer(int index) {
        return all.get(1 + steps + index);
    }

    /** Shares out time that the writers spent together. */
    public void addToWriters(long nanos) {
        List<Meter> writers = all.subList(1 + steps, all.size());
        for (Meter writer : writers) {
            writer.add(nanos / writers.size());
        }
    }

    /** The job's thread is with the writers, which time themselves. */
    public void leave() {
        current.setOpaque(NOWHERE);
    }

    void sample(long elapsedNanos) {
        int index = current.getOpaque();
        if (index != NOWHERE) {
            all.get(index).add(elapsedNanos);
        }
    }

    void readShare(double read) {
        share = Double.isNaN(read) ? null : Double.valueOf(Math.max(0, Math.min(1, read)));
    }

    public Progress snapshot() {
        List<Progress.Part> parts = new ArrayList<>(all.size());
        for (Meter meter : all) {
            parts.add(meter.snapshot());
        }
        return new Progress(parts, share);
    }
}
