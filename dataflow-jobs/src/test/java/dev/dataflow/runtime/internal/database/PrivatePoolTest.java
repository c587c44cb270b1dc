package dev.dataflow.runtime.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

class PrivatePoolTest {
    @Test
    void aPoolThatActuatorMeasuresIsCopiedWithoutItsMeters() throws Exception {
        try (HikariDataSource original = new HikariDataSource()) {
            original.setJdbcUrl("jdbc:sqlite::memory:");
            original.setMetricsTrackerFactory(
                    (name, statistics) -> fail("The copy reports to the application's meters."));

            try (PrivatePool copy = new PrivatePool(original);
                    Connection connection = copy.dataSource().getConnection()) {
                assertThat(connection.isValid(1)).isTrue();
            }
        }
    }
}
