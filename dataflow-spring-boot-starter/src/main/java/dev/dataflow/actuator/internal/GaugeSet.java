package dev.dataflow.actuator.internal;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The gauges of one name, whose tags come and go. A gauge stays registered for as long as it has a value. */
final class GaugeSet {
    private final MultiGauge gauges;
    private volatile Map<Tags, Double> values = Map.of();

    GaugeSet(MeterRegistry meters, String name, @Nullable String unit, String description) {
        gauges =
                MultiGauge.builder(name).baseUnit(unit).description(description).register(meters);
    }

    <T> void show(List<T> rows, Function<T, Tags> tags, ToDoubleFunction<T> value) {
        values = rows.stream().collect(Collectors.toMap(tags, value::applyAsDouble, (first, second) -> first));
        gauges.register(values.keySet().stream()
                .<MultiGauge.Row<?>>map(
                        key -> MultiGauge.Row.of(key, this, set -> set.values.getOrDefault(key, Double.NaN)))
                .toList());
    }

    /** An old value would pass for a current one. */
    void showUnknown() {
        values = Map.of();
    }
}
