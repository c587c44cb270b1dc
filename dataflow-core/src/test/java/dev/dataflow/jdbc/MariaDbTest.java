package dev.dataflow.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Guarantee;
import dev.dataflow.Header;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.read.KeyOrder;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.TableScan;
import dev.dataflow.testing.PartitionJob;
import dev.dataflow.testing.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbTest extends ReaderContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MARIADB;
    }

    @Override
    String caseBlindText() {
        return "VARCHAR(9) CHARACTER SET utf8mb4";
    }

    @Override
    List<String> awkward() {
        return List.of(
                "flag BOOLEAN, bits BIT(1), big BIGINT UNSIGNED, amount DECIMAL(40,20), ratio FLOAT, huge DOUBLE, day DATE,"
                        + " clock TIME(3), stamp DATETIME(6), moment TIMESTAMP(3) NULL, token UUID, data BLOB, doc JSON,"
                        + " mood ENUM('a', 'b'), tags SET('x', 'y'), born YEAR",
                "2, 1, 18446744073709551615, 12345678901234567890.00000000000000000001, 1.2345678, 1.7e308, '1582-10-10',"
                        + " '-838:59:59', '2024-03-10 02:30:00.000001', '2024-03-10 02:30:00.5', uuid(), X'00ff5c', '{\"a\":  1}',"
                        + " 'b', 'x,y', 2024",
                "0, 0, 0, -1.234, 1e-30, 5e-324, '0000-00-00',"
                        + " '00:00:00', '0000-00-00 00:00:00', '1971-01-01', NULL, '', 'null'," + " NULL, '', NULL",
                "NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL");
    }

    String url() {
        return db.url();
    }

    @Override
    DataSource connect() {
        return Flows.at(url());
    }

    private DataSource with(String property) {
        return Flows.at(url() + "&" + property);
    }

    private DataSource withSession(String setting) {
        return Flows.dataSource(() -> {
            Connection connection = source.getConnection();
            Statements.execute(connection, "SET " + setting);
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
    void aPartialUpsertRejectsWhatALenientServerWouldBend() {
        String table = table("id INT PRIMARY KEY, name TEXT NOT NULL, small TINYINT, ratio FLOAT(5,2)");
        db.execute("INSERT INTO %s VALUES (1, 'a', 0, 0), (2, 'b', 0, 0), (3, 'c', 0, 0)".formatted(table));
        List<Row> rows = Flows.rows("id,small,ratio", "1,300,1", "2,1,0.125", "4,1,1", "3,1,0.25");
        assertThat(Flows.rejected(Flows.write(rows, Jdbc.upsert(withSession("sql_mode = ''"), table))))
                .containsExactly(1L, 2L, 3L);
        assertThat(Flows.lines(db, "SELECT id, name, small, CAST(ratio AS CHAR) FROM " + table))
                .containsExactly("1,a,0,0.00", "2,b,0,0.00", "3,c,1,0.25");
    }

    @Test
    void theBulkPathStoresWhatStatementsDo() {
        String columns =
                "id INT, note TEXT CHARACTER SET utf8mb4, ratio FLOAT, price DECIMAL(9,3), stamp DATETIME(6), flag BOOLEAN";
        List<String> notes = Arrays.asList("", null, "\\N", "NULL", "a\tb\r\nc\\", "\0\"'😀");
        Header header = Header.of("id", "note", "ratio", "price", "stamp", "flag");
        List<Row> rows = IntStream.range(0, 300)
                .mapToObj(i -> header.row(
                        i, notes.get(i % notes.size()), i * 1.5e9f, i + ".5", "2024-03-10T02:30:00.000001", i % 2 == 0))
                .toList();
        String bulk = table(columns);
        String statements = table(columns);
        String forbidden = table(columns);

        Flows.write(rows, Jdbc.insert(with("sessionVariables=sql_mode=NO_BACKSLASH_ESCAPES"), bulk));
        DataflowBuilder.from(rows)
                .batchSize(50)
                .writer(Jdbc.insert(source, statements))
                .run();
        Flows.write(rows, Jdbc.insert(with("allowLocalInfile=false"), forbidden));

        assertThat(db.query("SELECT * FROM " + bulk))
                .hasSize(300)
                .isEqualTo(db.query("SELECT * FROM " + statements))
                .isEqualTo(db.query("SELECT * FROM " + forbidden));
    }

    @Test
    void readsWithoutTheSessionsLimitsAndLeavesThemAsTheyWere() throws SQLException {
        String limit = db.server() == TestDatabase.Server.MYSQL ? "max_execution_time" : "max_statement_time";
        String settings =
                "SELECT CONCAT_WS(' ', FLOOR(@@%s), @@net_write_timeout, @@max_sort_length) AS s".formatted(limit);
        try (Connection connection = withSession(limit + " = 9000, net_write_timeout = 2, sql_select_limit = 1")
                .getConnection()) {
            assertThat(Flows.read(Jdbc.query(Flows.only(connection), settings + " UNION ALL SELECT 'last'")
                            .orderedBy("s")))
                    .map(row -> row.get(0).toString().replaceFirst(" \\d+$", ""))
                    .containsExactly("0 86400", "last");
            assertThat(Statements.texts(connection, settings + " UNION ALL SELECT 'last'"))
                    .containsExactly("9000 2 1024");
        }
    }

    @Test
    void aQueryGivesAllDigitsOfAFloatInItsOwnOrder() {
        String table = table("ratio FLOAT");
        db.execute("INSERT INTO %s VALUES (1234567), (1234568)".formatted(table));

        assertThat(Flows.read(
                        Jdbc.query(source, "SELECT ratio FROM %s WHERE ratio > ? ORDER BY 1 DESC".formatted(table), 0)))
                .map(row -> row.get(0))
                .containsExactly(1234568f, 1234567f);
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "tags", "ratio", "bits", "note"})
    void resumesAndSplitsByAColumnThatSortsOtherwiseThanItCompares(String column) throws SQLException {
        String table = table(
                "id INT PRIMARY KEY, status ENUM('new', 'paid', 'done'), tags SET('z', 'a'), ratio FLOAT, bits BIT(8),"
                        + " note TEXT, KEY (status, id), KEY (tags), KEY (bits)");
        db.execute(IntStream.rangeClosed(1, 90)
                .mapToObj(id -> "(%d, %d, %<d, 1234560.1 + %<d, 48 + %<d, CONCAT(REPEAT('x', 5000), 9 - %<d))"
                        .formatted(id, id % 3 + 1))
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
        List<Integer> all = IntStream.rangeClosed(1, 90).boxed().toList();

        for (JdbcReader<Row> reader : List.of(Jdbc.read(source, table), Jdbc.query(source, "SELECT * FROM " + table))) {
            assertThat(Flows.resumed(reader.orderedBy(column, "id"), 15, source, newName()))
                    .isEqualTo(all);
            assertThat(Flows.resumed(reader.orderedBy(column, "id"), 45, source, newName()))
                    .isEqualTo(all);
            assertThat(reader.partitions(column, 3).stream()
                            .flatMap(partition -> Flows.read(reader.partitionOf(new PartitionJob(partition))).stream()))
                    .hasSize(90)
                    .doesNotHaveDuplicates()
                    .allMatch(row -> row.header().size() == 6);
        }
    }

    @Test
    void refusesAKeyTooLongToSortBy() {
        String table = table("note LONGTEXT");
        db.execute("INSERT INTO %s VALUES (REPEAT('x', 70000))".formatted(table));

        assertThatThrownBy(() -> Flows.read(Jdbc.read(source, table).orderedBy("note")))
                .hasMessageContaining("longer than 65536 characters");
    }

    /** Makes a table with the visible column id, and an invisible primary key. */
    String tableWithInvisibleKey() {
        return table("my_row_id BIGINT UNSIGNED INVISIBLE AUTO_INCREMENT PRIMARY KEY, id INT");
    }

    @Test
    void resumesByAnInvisibleKeyThatItDoesNotShow() throws SQLException {
        String table = tableWithInvisibleKey();
        db.execute("INSERT INTO %s (id) VALUES (3), (1), (1), (2)".formatted(table));

        assertThat(Flows.read(Jdbc.read(source, table)))
                .map(Row::toString)
                .containsExactly("{id=3}", "{id=1}", "{id=1}", "{id=2}");
        assertThat(Flows.resumed(Jdbc.read(source, table), 2, source, newName()))
                .containsExactly(1, 1, 2, 3);
    }

    @Test
    void aCheckpointFromWhenInvisibleColumnsWereReadStillHolds() throws SQLException {
        String table = tableWithInvisibleKey();
        String then = "SELECT `my_row_id`, `id` FROM `%s`.`%s` ORDER BY `my_row_id`".formatted(db.name(), table);
        try (Connection connection = source.getConnection()) {
            ReadSelection all = ReadSelection.ofTable(TableName.parse(table));
            KeyOrder order =
                    new KeyOrder(TableScan.of(all, JdbcDialect.of(connection).reading(connection, all)));

            assertThat(order.decode(java.util.UUID.nameUUIDFromBytes(then.getBytes(UTF_8)) + " DECIMAL 2"))
                    .containsExactly(new BigDecimal(2));
        }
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
        String table = table("moment TIMESTAMP(6), created DATETIME DEFAULT NOW()");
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
            assertThat(Statements.texts(connection, "SELECT TIMESTAMPDIFF(HOUR, created, NOW()) FROM " + table))
                    .containsExactly("0");
            assertThat(Statements.texts(connection, "SELECT @@time_zone")).containsExactly("+05:30");
        }
    }

    @Test
    void aQueryFindsTheRowsThatItFindsInTheSessionsZone() throws SQLException {
        String table = table("moment TIMESTAMP NULL, in_utc DATETIME");
        try (Connection connection = withSession("time_zone = '-08:00'").getConnection()) {
            DataSource pool = Flows.dataSource(() -> Flows.answering(Connection.class, connection, "close", null));
            Statements.execute(
                    connection, "INSERT INTO %s VALUES ('2024-01-31 20:00', '2024-02-01 04:00')".formatted(table));
            Instant moment = Instant.parse("2024-02-01T04:00:00Z");
            String where = "SELECT moment FROM " + table + " WHERE ";

            assertThat(List.of(
                            Jdbc.query(pool, where + "DATE(moment) = '2024-01-31'"),
                            Jdbc.query(pool, where + "TIMESTAMPDIFF(HOUR, UTC_TIMESTAMP(), NOW()) = -8"),
                            Jdbc.query(pool, where + "moment = ?", moment),
                            Jdbc.query(pool, where + "in_utc = ?", moment),
                            Jdbc.query(pool, where + "moment = ?", moment.toString())))
                    .allSatisfy(query -> assertThat(Flows.read(query))
                            .extracting(row -> row.get(0))
                            .containsExactly(moment));
            assertThat(Flows.read(
                            Jdbc.query(pool, "SELECT in_utc FROM " + table + " WHERE moment >= ?", moment.toString())))
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"moment", "label"})
    void theBoundsOfPartitionsDoNotChangeTheZone(String column) throws SQLException {
        String table = table("moment TIMESTAMP NULL, label VARCHAR(20) PRIMARY KEY");
        DataSource pool = withSession("time_zone = '-08:00'");
        try (Connection connection = pool.getConnection()) {
            for (int hour = 20; hour < 24; hour++) {
                Statements.execute(
                        connection,
                        "INSERT INTO %s VALUES ('2024-01-31 %d:00', '2024-01-31T%<d:00:00Z')".formatted(table, hour));
            }
        }
        JdbcReader<Row> rows = Jdbc.read(pool, table).where("DATE(moment) = '2024-01-31'");

        assertThat(rows.partitions(column, 2))
                .extracting(partition -> Flows.read(rows.partitionOf(new PartitionJob(partition)))
                        .size())
                .containsExactly(2, 2);
    }
}
