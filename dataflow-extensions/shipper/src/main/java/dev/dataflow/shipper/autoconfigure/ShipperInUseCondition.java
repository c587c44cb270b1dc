package dev.dataflow.shipper.autoconfigure;

import dev.dataflow.shipper.Subscriber;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Holds if the application has a shipper property or a subscriber, or is running one of the shipper's commands. */
class ShipperInUseCondition implements Condition {

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        Environment environment = context.getEnvironment();
        ConfigurationPropertyName prefix = ConfigurationPropertyName.of(ShipperProperties.PREFIX);
        return environment.getProperty("dataflow.command", "").startsWith("shipper:")
                || StreamSupport.stream(
                                ConfigurationPropertySources.get(environment).spliterator(), false)
                        .anyMatch(source -> source.containsDescendantOf(prefix) == ConfigurationPropertyState.PRESENT)
                || Objects.requireNonNull(context.getBeanFactory())
                                .getBeanNamesForType(Subscriber.class, true, false)
                                .length
                        > 0;
    }

    /** And the queue is the one in the database. */
    static final class OnOutbox extends ShipperInUseCondition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            String queue = context.getEnvironment().getProperty(ShipperProperties.PREFIX + ".queue", "");
            return !queue.equalsIgnoreCase("redis") && super.matches(context, metadata);
        }
    }
}
