package dev.dataflow.shipper;

import dev.dataflow.autoconfigure.DataflowAutoConfiguration;
import dev.dataflow.shipper.autoconfigure.DataflowShipperAutoConfiguration;
import dev.dataflow.testing.TestDatabase;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** An application with the starter's shipper, on a test's database. */
final class Applications {
    private Applications() {}

    static ApplicationContextRunner on(TestDatabase database) {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(DataflowAutoConfiguration.class, DataflowShipperAutoConfiguration.class))
                .withBean("dataSource", DataSource.class, () -> database, bean -> bean.setDestroyMethodName(""));
    }
}
