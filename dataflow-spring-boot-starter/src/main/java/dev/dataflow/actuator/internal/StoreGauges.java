package dev.dataflow.actuator.internal;

import dev.dataflow.job.Figures;
import dev.dataflow.runtime.Duty;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the gauges of the queue, the schedules and the features current. A scrape itself never waits for a store. */
public final class StoreGauges implements Duty {
    private static final String SECONDS = "seconds";

    private final StoreSnapshotCache snapshots;
    private final Supplier<@Nullable MeterRegistry> registry;
    private final Supplier<List<Figures>> figures;
    private final List<Consumer<Optional<StoreSnapshot>>> updates = new ArrayList<>();
    private long freshUntil = System.nanoTime();

    /** @param registry gives null if the application has none, and then nothing is read */
    public StoreGauges(
            StoreSnapshotCache snapshots, Supplier<@Nullable MeterRegistry> registry, Supplier<List<Figures>> figures) {
        this.snapshots = snapshots;
        this.registry = registry;
        this.figures = figures;
    }

    @Override
    public synchronized int runOnce() {
        MeterRegistry meters = registry.get();
        if (meters == null || System.nanoTime() - freshUntil < 0) {
            return 0;
        }
        if (updates.isEmpty()) {
            register(meters);
        }
        Optional<StoreSnapshot> now = snapshots.get();
        updates.forEach(update -> update.accept(now));
        freshUntil = System.nanoTime() + interval().toNanos();
        return updates.size();
    }

    @Override
    public Duration interval() {
        return snapshots.interval();
    }

    private void register(MeterRegistry meters) {
        for (Figures each : figures.get()) {
            FigureGauges gauges = new FigureGauges(each, meters);
            updates.add(any -> gauges.update());
        }
        overall(new GaugeSet(meters, "dataflow.queue.depth", null, "Jobs that are due"), now -> (double) now.due());
        overall(
                new GaugeSet(meters, "dataflow.queue.age", SECONDS, "How long the oldest has been due"),
                now -> seconds(now.waited()));
        overall(new GaugeSet(meters, "dataflow.jobs.running", null, "Jobs running anywhere"), now ->
                (double) now.running());
        overall(new GaugeSet(meters, "dataflow.jobs.held", null, "Jobs that wait for approval"), now ->
                (double) now.held());
        overall(new GaugeSet(meters, "dataflow.workers", null, "Live workers"), now -> (double) now.workers());
        perSchedule(
                new GaugeSet(
                        meters, "dataflow.schedule.last.success", SECONDS, "When a job last completed, since 1970"),
                it -> (double) it.lastSuccess().getEpochSecond());
        perSchedule(
                new GaugeSet(meters, "dataflow.schedule.delay", SECONDS, "How long its slot has been due"),
                it -> seconds(it.delay()));
        perSchedule(
                new GaugeSet(meters, "dataflow.schedule.failing", null, "1 if its last job failed"),
                it -> it.failing() ? 1 : 0);
    }

    private void overall(GaugeSet gauges, ToDoubleFunction<StoreSnapshot> value) {
        updates.add(read -> read.ifPresentOrElse(
                now -> gauges.show(List.of(now), any -> Tags.empty(), value), gauges::showUnknown));
    }

    private void perSchedule(GaugeSet gauges, ToDoubleFunction<StoreSnapshot.OfSchedule> value) {
        updates.add(read -> read.ifPresentOrElse(
                now -> gauges.show(
                        now.schedules(), it -> Tags.of("schedule", Long.toString(it.id()), "type", it.type()), value),
                gauges::showUnknown));
    }

    private static double seconds(Duration length) {
        return length.toMillis() / 1_000.0;
    }
}
