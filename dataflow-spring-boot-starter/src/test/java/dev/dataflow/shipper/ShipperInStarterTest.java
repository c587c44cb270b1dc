package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.job.Schema;
import dev.dataflow.runtime.Duty;
import dev.dataflow.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ShipperInStarterTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.H2);

    @Test
    void anApplicationWithoutAShipperMakesNoBeanAndNoTable() {
        Applications.on(database).run(context -> {
            assertThat(context.getSourceApplicationContext().getBeanFactory().getSingletonNames())
                    .noneMatch(name -> name.startsWith("dataflowShipp"));
            assertThat(context).doesNotHaveBean(ShipperStatus.class).doesNotHaveBean(Duty.class);
            assertThat(context.getBean(Schema.class).dump("postgresql")).doesNotContain("outbox");
        });
    }

    @Test
    void pushingNeedsNoPropertyAndShippingSaysWhichIsMissing() {
        Applications.on(database).run(context -> {
            context.getBean(Shipper.class).push("product", 1, Map.of("v", 1));

            assertThat(database.count("dataflow_outbox")).isOne();
            assertThatThrownBy(context.getBean(Shipping.class)::shipAll)
                    .hasMessageContaining("dataflow.shipper.elasticsearch.url");
        });
    }

    @Test
    void aFirstPushMakesNoTableWhereTheSchemaIsOnlyValidated() {
        Applications.on(database).run(context -> assertThat(context).hasNotFailed());

        Applications.on(database)
                .withPropertyValues("dataflow.schema.mode=validate")
                .run(context -> assertThatThrownBy(() -> context.getBean(Shipper.class))
                        .hasMessageContaining("shipper needs version 1"));
    }
}
