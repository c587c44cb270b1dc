package dev.dataflow.shipper.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.job.Figures;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.ExtensionStore;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.shipper.FieldMapping;
import dev.dataflow.shipper.Shipper;
import dev.dataflow.shipper.ShipperStatus;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.shipper.internal.delivery.QueueShipping;
import dev.dataflow.shipper.internal.delivery.QueueShipping.ShippingDuty;
import dev.dataflow.shipper.internal.delivery.QueueStatus;
import dev.dataflow.shipper.internal.delivery.ShipperFigures;
import dev.dataflow.shipper.internal.push.QueueShipper;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.OutboxQueue;
import dev.dataflow.shipper.internal.queue.RedisQueue;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Wires the shipper. Its beans are lazy or conditional, so an application that does not use it makes none. */
@AutoConfiguration
@EnableConfigurationProperties(ShipperProperties.class)
public final class DataflowShipperAutoConfiguration {
    /** The name of a {@code Clock} bean that the shipper follows in place of the real time, for tests. */
    private static final String CLOCK = "dataflowShipperClock";

    private static final String REDIS_CONNECTIONS = "org.springframework.data.redis.connection.RedisConnectionFactory";
    private static final String ENTITY_MANAGER_FACTORY = "jakarta.persistence.EntityManagerFactory";

    @Bean
    @Conditional(ShipperInUseCondition.OnOutbox.class)
    SchemaPart dataflowShipperSchema() {
        return OutboxQueue.SCHEMA;
    }

    @Bean
    @Lazy
    ChangeQueue dataflowShipperQueue(ShipperProperties properties, ExtensionStore store, ListableBeanFactory beans) {
        if (properties.queue() == ShipperProperties.QueueKind.REDIS) {
            if (!ClassUtils.isPresent(REDIS_CONNECTIONS, getClass().getClassLoader())
                    || beans.getBeanProvider(RedisConnectionFactory.class).getIfAvailable() == null) {
                throw new DataflowException(
                        "dataflow.shipper.queue is redis, but the application has no connection to Redis."
                                + " Add org.springframework.boot:spring-boot-starter-data-redis.");
            }
            return new RedisQueue(
                    beans.getBean(RedisConnectionFactory.class),
                    properties.redis().keyPrefix());
        }
        // Now, because the first push may come in a transaction that a change of schema would have to wait for.
        store.require(OutboxQueue.SCHEMA);
        return new OutboxQueue(store);
    }

    @Bean
    @Lazy
    @ConditionalOnMissingBean
    Shipper dataflowShipper(
            ChangeQueue queue,
            ShipperProperties properties,
            @Qualifier(CLOCK) ObjectProvider<InstantSource> clock,
            ListableBeanFactory beans) {
        return new QueueShipper(
                queue,
                properties.subscribers(),
                clock.getIfAvailable(InstantSource::system),
                SingletonSupplier.<List<?>>of(
                        () -> beans.getBeanProvider(ClassUtils.resolveClassName(ENTITY_MANAGER_FACTORY, null)).stream()
                                .toList())::obtain);
    }

    @Bean
    @Lazy
    ActiveSubscribers dataflowShipperSubscribers(
            ShipperProperties properties, ObjectProvider<Subscriber> declared, ObjectProvider<SslBundles> bundles) {
        return ActiveSubscribers.choose(properties, declared.orderedStream().toList(), bundles);
    }

    @Bean
    @Lazy
    @ConditionalOnMissingBean(Shipping.class)
    QueueShipping dataflowShipping(
            ChangeQueue queue,
            ShipperProperties properties,
            ActiveSubscribers subscribers,
            ObjectProvider<FieldMapping> mappings,
            @Qualifier(CLOCK) ObjectProvider<InstantSource> clock,
            Environment environment) {
        Duration lease = Binder.get(environment)
                .bind("dataflow.worker.lease", Duration.class)
                .orElseGet(() -> Duration.ofSeconds(30));
        return new QueueShipping(
                queue,
                clock.getIfAvailable(() -> queue::now),
                model -> properties.rulesOf(model, lease),
                subscribers.all(),
                mappings.orderedStream().toList());
    }

    @Bean
    @Lazy
    @Conditional(ShipperInUseCondition.class)
    @ConditionalOnMissingBean
    ShipperStatus dataflowShipperStatus(ChangeQueue queue, ActiveSubscribers subscribers) {
        return new QueueStatus(queue, subscribers.names());
    }

    @Bean
    @Lazy
    @Conditional(ShipperInUseCondition.class)
    @ConditionalOnMissingBean(name = "dataflowShipperFigures")
    Figures dataflowShipperFigures(ShipperStatus status, @Qualifier(CLOCK) ObjectProvider<InstantSource> clock) {
        return new ShipperFigures(status, clock.getIfAvailable(InstantSource::system));
    }

    @Bean
    @Conditional(ShipperInUseCondition.class)
    @ConditionalOnMissingBean(name = "dataflowShipperDuty")
    Duty dataflowShipperDuty(Shipping shipping, ShipperProperties properties, Environment environment) {
        return new ShippingDuty(
                shipping, properties.poll(), "run-pending".equals(environment.getProperty("dataflow.command")));
    }
}
