package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.shipper.internal.push.QueueShipper;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class PostgresOutboxTest extends ServerOutboxContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.POSTGRES;
    }

    @Test
    void onePushIsOneStatementWhateverTheNumberOfSubscribers() {
        List<String> calls = new ArrayList<>();
        Shipper counted = new QueueShipper(
                watchedBy((call, sql) -> calls.add(call)), List.of(index.name(), "second"), clock, List::of);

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
