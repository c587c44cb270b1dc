package dev.dataflow.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

class CallersTransactionTest {
    @Test
    void aRunNeitherRollsItBackNorCommitsIt() throws IOException {
        try (TestDatabase db = TestDatabase.create(TestDatabase.Kind.H2)) {
            db.execute("CREATE TABLE own (n INT)", "CREATE TABLE t (n INT)");
            DataSource proxy = new TransactionAwareDataSourceProxy(db);

            new TransactionTemplate(new DataSourceTransactionManager(db)).executeWithoutResult(status -> {
                new JdbcTemplate(db).update("INSERT INTO own VALUES (1)");
                DataflowBuilder.from(List.of(Map.of("n", 1)))
                        .writer(Jdbc.insert(proxy, "t"))
                        .run();
                assertThat(db.count("own")).isZero();
            });

            assertThat(db.count("own")).isOne();
            assertThat(db.count("t")).isOne();
        }
    }
}
