package dev.dataflow.runtime.internal.database;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;

/** A pool of one connection with the settings of the application's, so that heartbeats never wait for that pool. */
final class PrivatePool implements AutoCloseable {
    private final HikariDataSource pool = new HikariDataSource();

    PrivatePool(DataSource original) {
        ((HikariDataSource) original).copyStateTo(pool);
        pool.setPoolName("dataflow");
        pool.setMaximumPoolSize(1);
        pool.setMinimumIdle(1);
        pool.setLeakDetectionThreshold(0);
        pool.setRegisterMbeans(false);
        // A pool has at most one of the two, and refuses even null for the other. Actuator sets the second.
        if (pool.getMetricRegistry() != null) {
            pool.setMetricRegistry(null);
        }
        pool.setMetricsTrackerFactory(null);
        pool.setHealthCheckRegistry(null);
    }

    static boolean canCopy(DataSource original) {
        return original instanceof HikariDataSource;
    }

    DataSource dataSource() {
        return pool;
    }

    @Override
    public void close() {
        pool.close();
    }
}
