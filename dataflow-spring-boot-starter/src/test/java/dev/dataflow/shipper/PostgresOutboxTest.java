package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.shipper.push.QueueShipper;
import dev.dataflow.shipper.queue.OutboxQueue;
import dev.dataflow.store.Database;
import dev.dataflow.store.TableNames;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.support.TransactionTemplate;

class PostgresOutboxTest extends QueueContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.POSTGRES;
    }

    @Test
    void onePushIsOneStatementWhateverTheNumberOfSubscribers() {
        List<String> calls = new ArrayList<>();
        DataSource watched = new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                return (Connection) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                            calls.add(method.getName());
                            return method.invoke(real, arguments);
                        });
            }
        };
        Shipper counted = new QueueShipper(
                new OutboxQueue(new Database(watched, TableNames.DEFAULT, database -> {})),
                List.of(index.name(), "second"),
                clock,
                List::of);

        counted.push(MODEL, 1, Map.of("v", 1));

        assertThat(calls)
                .filteredOn(call -> call.matches(".*Statement|commit|rollback"))
                .containsExactly("prepareStatement");
        assertThat(shipping.shipAll().shipped()).isOne();
    }

    @Test
    void aTransactionOnAnotherDatabaseIsWaitedFor() throws IOException {
        try (TestDatabase other = TestDatabase.create(TestDatabase.Kind.H2)) {
            TransactionTemplate elsewhere = new TransactionTemplate(new DataSourceTransactionManager(other));
            elsewhere.executeWithoutResult(status -> {
                shipper.push(MODEL, "rolled back", Map.of("v", 1));
                status.setRollbackOnly();
            });
            elsewhere.executeWithoutResult(status -> shipper.push(MODEL, "kept", Map.of("v", 1)));
        }
        shipping.shipAll();
        assertThat(index.documents).containsOnlyKeys("kept");
    }
}
