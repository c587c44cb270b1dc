package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Guarantee;
import dev.dataflow.Result;
import dev.dataflow.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbTest extends ReaderContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MARIADB;
    }

    private DataSource withSession(String setting) {
        return Flows.dataSource(() -> {
            Connection connection = source.getConnection();
            Sql.execute(connection, "SET " + setting);
            return connection;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 2000})
    void rejectsWhatALenientServerWouldBend(int size) {
        String table = table("id INT PRIMARY KEY, small TINYINT NOT NULL, mood ENUM('a', 'b')");
        Map<Integer, String> bad = Map.of(2, "2,300,a", 3, "3,,a", 4, "4,1,c");
        Result result = Flows.write(
                Flows.rows("id,small,mood", size, i -> bad.getOrDefault(i, i + ",1,b")),
                Jdbc.insert(withSession("sql_mode = ''"), table));
        assertThat(Flows.rejected(result)).containsExactly(2L, 3L, 4L);
        assertThat(content(table)).hasSize(size - 3).allMatch(line -> line.endsWith(",1,b"));
    }

    @Test
    void aTableWithoutTransactionsGetsEachRowOnceAndPromisesLess() {
        db.execute("CREATE TABLE isam (%s) ENGINE = MyISAM".formatted(PRODUCTS));
        Result result = Flows.write(
                Flows.rows("id,name", "101,a", "102,b", "101,c", "103,", "104,d"), Jdbc.insert(source, "isam"));
        assertThat(Flows.rejected(result)).containsExactly(3L, 4L);
        assertThat(content("isam")).containsExactly("101,a,", "102,b,", "104,d,");
        assertThat(guarantee(Jdbc.insert(source, "isam"), source)).isEqualTo(Guarantee.NEVER_RERUN);
        assertThatThrownBy(() -> Flows.write(Flows.rows("id,name", "1,a"), Jdbc.replace(source, "isam")))
                .hasMessageContaining("no transactions");
    }

    @Test
    void anInstantIsTheSameInAnySessionZone() throws SQLException {
        String table = table("moment TIMESTAMP(6)");
        Instant moment = Instant.parse("2024-03-10T02:30:00.000001Z");
        try (Connection connection = withSession("time_zone = '+05:30'").getConnection()) {
            DataSource pool = Flows.dataSource(() -> Flows.answering(Connection.class, connection, "close", null));
            Flows.write(List.of(Map.of("moment", moment)), Jdbc.insert(pool, table));

            assertThat(db.value("SELECT unix_timestamp(moment) FROM " + table))
                    .isEqualTo(moment.getEpochSecond() + ".000001");
            assertThat(Flows.read(Jdbc.query(pool, "SELECT * FROM " + table))
                            .get(0)
                            .get(0))
                    .isEqualTo(moment);
            assertThat(Sql.texts(connection, "SELECT @@time_zone")).containsExactly("+05:30");
        }
    }
}
