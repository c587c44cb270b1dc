package dev.dataflow.spring.internal;

import java.sql.Connection;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** Lets {@code JdbcTemplate}, and all that is built on it, work on the batch's connection. */
public record JdbcParticipation(DataSourceTransactionManager manager) implements Participation {

    @Override
    public DataSource dataSource() {
        return Objects.requireNonNull(manager.getDataSource());
    }

    @Override
    public Runnable run(Connection connection, Body body) throws Exception {
        Participation.withResource(manager, dataSource(), new ConnectionHolder(connection), body);
        return () -> {};
    }
}
