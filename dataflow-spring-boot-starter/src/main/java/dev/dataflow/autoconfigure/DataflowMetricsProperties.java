package dev.dataflow.autoconfigure;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Meters and health.
 *
 * @param enabled whether jobs are measured, where the application has Micrometer
 * @param interval how often the gauges and the health read the store
 */
@ConfigurationProperties("dataflow.metrics")
record DataflowMetricsProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("15s") Duration interval) {}
