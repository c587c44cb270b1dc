package dev.dataflow.shipper.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.shipper.ElasticsearchSubscriber;
import dev.dataflow.shipper.internal.delivery.ShippingRules;
import dev.dataflow.value.Names;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The properties {@code dataflow.shipper.*}.
 *
 * @param queue where changes wait: jdbc or redis
 * @param subscribers the subscribers that this process queues changes for, and ships to if it has them
 * @param maxSize how many changes of a model make a shipment due
 * @param maxWait how long a change waits for a shipment to fill
 * @param maxShipmentsPerMinute how often a model may ship to one subscriber, across all processes
 * @param maxRetries how often a failing shipment is tried again before its changes are kept as failed
 * @param backOff the wait before the first retry, which doubles with each
 * @param repairWindow how long the late arrival of a request that got no answer is made good
 * @param poll how often a worker looks for what is due
 * @param models what differs for a model, by its name
 */
@ConfigurationProperties(ShipperProperties.PREFIX)
record ShipperProperties(
        @DefaultValue("jdbc") QueueKind queue,
        @DefaultValue(ElasticsearchSubscriber.NAME) List<String> subscribers,
        @DefaultValue("10") int maxSize,

        @DefaultValue("5m") @DurationUnit(ChronoUnit.SECONDS)
        Duration maxWait,

        @DefaultValue("10") int maxShipmentsPerMinute,
        @DefaultValue("3") int maxRetries,

        @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS)
        Duration backOff,

        @DefaultValue("24h") @DurationUnit(ChronoUnit.SECONDS)
        Duration repairWindow,

        @DefaultValue("1s") @DurationUnit(ChronoUnit.SECONDS)
        Duration poll,

        @DefaultValue Map<String, Model> models,
        @DefaultValue @NestedConfigurationProperty ElasticsearchProperties elasticsearch,
        @DefaultValue Redis redis) {
    static final String PREFIX = "dataflow.shipper";

    private static final Model UNSET = new Model(null, null, null, null, null, null);

    enum QueueKind {
        JDBC,
        REDIS
    }

    /** Whatever is left out is as for all models. */
    record Model(
            @Nullable Integer maxSize,
            @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration maxWait,
            @Nullable Integer maxShipmentsPerMinute,
            @Nullable Integer maxRetries,
            @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration backOff,
            @Nullable String index) {

        void check(String prefix) {
            atLeast(1, maxSize, prefix + ".max-size");
            atLeast(0, maxWait == null ? null : maxWait.toMillis(), prefix + ".max-wait");
            atLeast(1, maxShipmentsPerMinute, prefix + ".max-shipments-per-minute");
            atLeast(0, maxRetries, prefix + ".max-retries");
            atLeast(1, backOff == null ? null : backOff.toMillis(), prefix + ".back-off");
        }
    }

    /** @param keyPrefix what keeps apart the queues of applications that share a Redis */
    record Redis(@DefaultValue("dataflow:shipper") String keyPrefix) {}

    ShipperProperties {
        subscribers = subscribers.stream().distinct().toList();
        new Model(maxSize, maxWait, maxShipmentsPerMinute, maxRetries, backOff, null).check(PREFIX);
        models.forEach((name, model) -> model.check(PREFIX + ".models." + name));
        atLeast(1, repairWindow.toMillis(), PREFIX + ".repair-window");
        atLeast(1, poll.toMillis(), PREFIX + ".poll");
        // An environment variable cannot spell order-line, and a person may well write OrderLine.
        models = models.entrySet().stream()
                .collect(Collectors.toMap(
                        model -> Names.key(model.getKey()), Map.Entry::getValue, (first, other) -> first));
    }

    private static void atLeast(int least, @Nullable Number value, String property) {
        if (value != null && value.longValue() < least) {
            throw new DataflowException(
                    "%s is %s. Give %s.".formatted(property, value, least == 0 ? "0 or more" : "more than 0"));
        }
    }

    ShippingRules rulesOf(String model, Duration lease) {
        Model own = models.getOrDefault(Names.key(model), UNSET);
        return new ShippingRules(
                Objects.requireNonNullElse(own.maxSize, maxSize),
                Objects.requireNonNullElse(own.maxWait, maxWait),
                Objects.requireNonNullElse(own.maxShipmentsPerMinute, maxShipmentsPerMinute),
                Objects.requireNonNullElse(own.maxRetries, maxRetries),
                Objects.requireNonNullElse(own.backOff, backOff),
                lease,
                repairWindow);
    }

    String indexOf(String model) {
        String own = models.getOrDefault(Names.key(model), UNSET).index;
        return Objects.requireNonNullElse(own, elasticsearch.index()).replace("{model}", model);
    }
}
