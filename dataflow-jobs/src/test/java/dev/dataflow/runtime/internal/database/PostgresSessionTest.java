package dev.dataflow.runtime.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The store on a PostgreSQL whose sessions have strict settings of their own. */
class PostgresSessionTest {
    private static final String SETTINGS = """
            SELECT concat_ws(', ', current_setting('transaction_isolation'), current_setting('enable_seqscan'),
                current_setting('application_name'))""";
    private static final List<NewJob> KEYED =
            List.of(NewJob.requested(JobRequest.of("note").withKey("k"), "", 0));

    private final HikariDataSource pool = new HikariDataSource();
    private TestDatabase server;
    private StoreDatabase store;

    @BeforeEach
    void connect() {
        server = TestDatabase.create(TestDatabase.Kind.POSTGRES);
        StoreDatabase.of(server).prepare();
        pool.setJdbcUrl(server.url());
        pool.setMaximumPoolSize(1);
        pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        pool.setConnectionInitSql("SET lock_timeout = 50; SET application_name = 'shop'");
        store = StoreDatabase.of(pool);
        store.prepare();
    }

    @AfterEach
    void disconnect() throws IOException {
        pool.close();
        if (server != null) {
            server.close();
        }
    }

    @Test
    void itsSettingsHoldForItsOwnStatementsAndNoLonger() throws SQLException {
        assertThat(store.read(PostgresSessionTest::twice)).containsOnly("repeatable read, off, shop");
        assertThat(store.as("me", () -> store.transaction(PostgresSessionTest::twice)))
                .containsOnly("read committed, off, me");
        try (BorrowedConnection lent = store.lend("job");
                Statement statement = lent.connection().createStatement();
                ResultSet row = statement.executeQuery(SETTINGS)) {
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo("read committed, on, job");
        }
        assertThat(new JdbcTemplate(pool).queryForObject(SETTINGS, String.class))
                .isEqualTo("repeatable read, on, shop");
    }

    private static List<String> twice(StoreSql sql) {
        return List.of(
                sql.list(SETTINGS, ResultRow::text).get(0),
                sql.list(SETTINGS, ResultRow::text).get(0));
    }

    @Test
    void aLockThatTimesOutMayBeTriedAgain() {
        long id = store.transaction(sql -> new JobStore(sql).addAll(KEYED)).get(0);

        StoreDatabase.of(server).change(holder -> {
            new JobStore(holder).lock(id);
            assertThatThrownBy(() -> store.transaction(sql -> new JobStore(sql).lock(id)))
                    .isInstanceOfSatisfying(
                            StoreException.class,
                            failure -> assertThat(failure.isPassing()).isTrue());
        });
    }

    @Test
    void aKeyTakenAfterTheCallersSnapshotIsExplained() {
        new TransactionTemplate(new JdbcTransactionManager(pool)).executeWithoutResult(status -> {
            store.callersRead(StoreSql::now);
            StoreDatabase.of(server).transaction(sql -> new JobStore(sql).addAll(KEYED));

            assertThatThrownBy(() -> store.callersTransaction(sql -> new JobStore(sql).addAll(KEYED)))
                    .hasMessageContainingAll("'k'", "Run the transaction again");
        });
    }
}
