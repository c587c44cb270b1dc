package dev.dataflow.actuator.internal;

import dev.dataflow.job.Figures;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** Publishes the numbers that an extension reports through {@link Figures} as Micrometer gauges. */
final class FigureGauges {
    private static final int MAX_LINES = 100;

    private final Figures figures;
    private final List<GaugeSet> measures;

    FigureGauges(Figures figures, MeterRegistry meters) {
        this.figures = figures;
        this.measures = figures.measures().stream()
                .map(measure -> new GaugeSet(
                        meters,
                        "dataflow." + figures.name() + "." + measure.name(),
                        measure.unit() == Figures.Unit.SECONDS ? "seconds" : null,
                        measure.label()))
                .toList();
    }

    void update() {
        try {
            List<Figures.Line> lines = figures.read().stream().limit(MAX_LINES).toList();
            IntStream.range(0, measures.size())
                    .forEach(index -> measures.get(index)
                            .show(
                                    lines,
                                    line -> Tags.of(figures.subject(), line.name()),
                                    line -> line.values().get(index).doubleValue()));
        } catch (RuntimeException e) {
            measures.forEach(GaugeSet::showUnknown);
            LoggerFactory.getLogger(FigureGauges.class)
                    .warn("The figures '{}' cannot be read: {}", figures.name(), e.getMessage());
        }
    }
}
