package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller's own statements on databases without a dialect, which here also raise the errors of Oracle and SQL Server. */
class OtherDatabaseRefusalsTest {
    private static final String HSQLDB = "jdbc:hsqldb:mem:%s";

    static {
        System.setProperty("derby.stream.error.file", "target/derby.log");
    }

    private DataSource source;

    /** Stands before the insert of each number. */
    private interface Hazard {
        void meet(Connection connection, int number) throws SQLException;
    }

    private Result insert(String url, Hazard hazard) throws SQLException {
        source = Flows.at(url.formatted(UUID.randomUUID()));
        new DatabaseAccess(source)
                .change(connection -> Statements.execute(connection, "CREATE TABLE t (n INT CHECK (n > 0))"));
        Writer<Integer> writer = Jdbc.transactional(source, (connection, numbers) -> {
            for (int number : numbers) {
                hazard.meet(connection, number);
                Statements.execute(connection, "INSERT INTO t VALUES (%s)".formatted(number));
            }
        });
        return DataflowBuilder.from(IntStream.rangeClosed(1, 40).boxed())
                .batchSize(40)
                .writer(writer)
                .run();
    }

    private static SQLException tooLarge() {
        return new SQLException("ORA-12899: value too large for column", "72000", 12899);
    }

    private long count() throws SQLException {
        return new DatabaseAccess(source).look((connection, dialect) -> Statements.count(connection, "t"));
    }

    @ParameterizedTest
    @ValueSource(strings = {HSQLDB, "jdbc:derby:memory:%s;create=true"})
    void anErrorForSomeItemsCostsThose(String url) throws SQLException {
        Result result = insert(url, (connection, number) -> {
            switch (number) {
                case 1, 20, 21 -> Statements.execute(connection, "INSERT INTO t VALUES (0)");
                case 9 -> throw new SQLException("String or binary data would be truncated", "S0001", 2628);
                case 39, 40 -> throw tooLarge();
                default -> {}
            }
        });
        assertThat(rejected(result)).containsExactly(1L, 9L, 20L, 21L, 39L, 40L);
        assertThat(count()).isEqualTo(34);
    }

    @Test
    void anUnknownErrorThatComesWithAFullTableFailsTheJob() throws SQLException {
        assertThatThrownBy(() -> insert(HSQLDB, (connection, number) -> {
                    if (Statements.count(connection, "t") >= 30) {
                        throw new SQLException("No room", "72000", 99_999);
                    }
                }))
                .hasMessageContaining("No room");
        assertThat(count()).isZero();
    }

    @Test
    void soDoesOneThatBeginsWithinABatchAndStays() {
        AtomicBoolean broken = new AtomicBoolean();
        AtomicInteger visits = new AtomicInteger();
        assertThatThrownBy(() -> insert(HSQLDB, (connection, number) -> {
                    if (number == 30 && visits.incrementAndGet() == 2) {
                        broken.set(true);
                    }
                    if (number == 30 || broken.get()) {
                        throw tooLarge();
                    }
                }))
                .hasMessageContaining("ORA-12899");
    }

    @Test
    void soDoesALockOnOneRow() {
        assertThatThrownBy(() -> insert(HSQLDB, (connection, number) -> {
                    if (number == 7) {
                        throw new SQLException("Lock request time out period exceeded.", "S0051", 1222);
                    }
                }))
                .hasMessageContaining("Lock request");
    }
}
