package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.testing.SharedData;
import dev.dataflow.testing.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTest extends ReaderContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.POSTGRES;
    }

    @Override
    String caseBlindText() {
        db.execute("CREATE EXTENSION citext");
        return "citext";
    }

    @Override
    List<String> awkward() {
        return List.of(
                "flag boolean, big bigint, amount numeric, price numeric(9,3), ratio real, huge float8, code char(4), day date,"
                        + " clock time, stamp timestamp, moment timestamptz, token uuid, data bytea, doc json, tree jsonb,"
                        + " tags text[], grid int[], span interval, host inet",
                "true, -9223372036854775808, 12345678901234567890.000000000000000000001, 1.234, 1.2345678, 1.7e308, 'ab', '0044-03-15 BC',"
                        + " '00:00', '2024-03-10 02:30', '2024-11-03 01:30-05', gen_random_uuid(), '\\x00ff', '{\"a\":  1}', '\"text\"',"
                        + " '{\"a,b\",NULL,\"\"}', '{{1,2},{3,4}}', '-1 year 2 days', '::1'",
                "false, 0, 'NaN', -0.001, '-Infinity', '-0', '', 'infinity',"
                        + " '24:00', '1582-10-10 00:00:00.000001', '-infinity', NULL, '', 'null', '[]',"
                        + " '{}', '[0:1]={1,2}', '0', '10.0.0.0/8'",
                "NULL, NULL, 1000, 1, 1e-40, 5e-324, NULL, '12345-01-01',"
                        + " NULL, '0001-01-01', '1800-01-01 00:00Z', NULL, NULL, NULL, NULL,"
                        + " NULL, NULL, NULL, NULL");
    }

    @Override
    DataSource connect() {
        return Flows.at(db.url() + "&reWriteBatchedInserts=true");
    }

    @Test
    void everyPathStoresTheSameValues() {
        String columns =
                "id int PRIMARY KEY, flag boolean, small smallint, amount numeric, ratio real, note text, day date, clock time,"
                        + " stamp timestamp, moment timestamptz, token uuid, data bytea, doc jsonb";
        List<Row> rows = new ArrayList<>(Flows.rows(
                "id,flag,small,amount,ratio,note,day,clock,stamp,moment,token,data,doc",
                "1,yes,-32768,-0.00010,0.1,tab\t\\N\r\n\\.,2024-02-29,23:59:59.999999,2024-03-10 02:30:00,2024-11-03T01:30:00-05:00,00000000-0000-0001-8000-000000000002,\\x005c0a,{\"a\": \"\\\\\"}",
                "2,0,1,NaN,NaN,😀,infinity,24:00:00,-infinity,infinity,,\\x,[]",
                "3,,,,,,,,,,,,",
                "4,,,,,,,,,,,,{broken"));
        Random random = new Random(1);
        for (int id = 5; id < 200; id++) {
            BigInteger digits = new BigInteger(random.nextInt(80), random);
            rows.add(rows.get(2)
                    .with("id", id)
                    .with("amount", new BigDecimal(id % 2 == 0 ? digits : digits.negate(), random.nextInt(30) - 6))
                    .with("day", LocalDate.ofEpochDay(random.nextInt(6_000_000) - 2_000_000))
                    .with(
                            "moment",
                            Instant.ofEpochSecond(
                                    random.nextLong(-99_000_000_000L, 999_000_000_000L),
                                    1000L * random.nextInt(1_000_000))));
        }
        String binary = table(columns);
        String text = table(columns + ", other inet");
        String statements = table(columns);
        String staged = table(columns);
        db.execute("CREATE VIEW plain AS SELECT * FROM " + statements);

        List<Result> results = List.of(
                Flows.write(rows, Jdbc.insert(source, binary)),
                Flows.write(rows.stream().map(row -> row.with("other", null)).toList(), Jdbc.insert(source, text)),
                Flows.write(rows, Jdbc.insert(source, "plain")),
                Flows.write(rows, Jdbc.upsert(source, staged)));

        db.execute("ALTER TABLE %s DROP other".formatted(text));
        assertThat(results)
                .allSatisfy(result -> assertThat(Flows.rejected(result)).containsExactly(4L));
        assertThat(content(binary))
                .isEqualTo(content(text))
                .isEqualTo(content(statements))
                .isEqualTo(content(staged));
        assertThat(db.value("SELECT moment = '2024-11-03 06:30Z' FROM %s WHERE id = 1".formatted(binary)))
                .isEqualTo("t");
        assertThat(Flows.read(Jdbc.read(source, binary)))
                .hasSize(198)
                .isEqualTo(Flows.read(Jdbc.read(source, binary).where("id > ?", 0)));
    }

    @Test
    void loadsARealFileIntoTypedColumns() {
        String table = table("poll_id int, polldate date, samplesize numeric, cand1_name text, cand1_pct numeric(5,2)");
        DataflowBuilder.from(Csv.read(SharedData.path("real/us-election-polls-2020.csv")))
                .writer(Jdbc.insert(source, table))
                .run();
        assertThat(Flows.lines(db, "SELECT count(*), sum(cand1_pct), min(polldate) FROM " + table))
                .containsExactly("9559,427959.76,1998-10-13");
    }

    @Test
    void takesEnumsDomainsArraysAndStructures() {
        db.execute(
                "CREATE TYPE mood AS ENUM ('HAPPY', 'SAD')", "CREATE DOMAIN code AS varchar(2) CHECK (VALUE <> 'no')");
        String table = table("id int PRIMARY KEY, mood mood, code code, tags text[], doc json");
        record Item(int id, String mood, String code, List<String> tags, Object doc) {}
        List<Item> items = List.of(
                new Item(1, "SAD", "ok", Arrays.asList("a,\"b\\", null, "NULL"), Map.of("k", List.of(1))),
                new Item(2, "CROSS", null, null, null),
                new Item(3, null, "no", null, null),
                new Item(4, null, "abc", null, null));

        assertThat(Flows.rejected(Flows.write(items, Jdbc.upsert(source, table))))
                .containsExactly(2L, 3L, 4L);
        assertThat(Flows.read(Jdbc.read(source, table, Item.class)))
                .containsExactly(new Item(1, "SAD", "ok", items.get(0).tags(), "{\"k\":[1]}"));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 200})
    void anUpsertDoesNotRewriteUnchangedRows(int size) {
        String table = table("id int PRIMARY KEY, price numeric(6,2), doc json");
        Flows.write(Flows.rows("id,price,doc", size, i -> i + ",1.5,{}"), Jdbc.upsert(source, table));
        List<String> places = Flows.lines(db, "SELECT ctid FROM " + table);
        Flows.write(
                Flows.rows("id,price,doc", size, i -> i + (i == 2 ? ",2,{}" : ",1.50,{}")), Jdbc.upsert(source, table));
        assertThat(Flows.lines(db, "SELECT ctid FROM " + table))
                .filteredOn(places::contains)
                .hasSize(size - 1);
    }

    @Test
    void theLastOfKeysThatOnlyTheDatabaseFindsEqualWins() {
        String table = table("id numeric PRIMARY KEY, name text");
        db.execute("INSERT INTO %s VALUES (1, 'last')".formatted(table));
        Flows.write(Flows.rows("id,name", 50, i -> i == 50 ? "1.0,last" : i + ",first"), Jdbc.upsert(source, table));
        assertThat(content(table)).hasSize(49).startsWith("1,last");
    }

    @Test
    void obeysPartitionsTriggersAndGeneratedColumns() {
        db.execute(
                "CREATE TABLE parted (id int, serial int GENERATED ALWAYS AS IDENTITY, twice int GENERATED ALWAYS AS (2 * id) STORED, name text NOT NULL) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (10)",
                "CREATE FUNCTION name_it() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN IF NEW.id = 3 THEN RAISE 'no threes'; END IF; NEW.name = 'n'; RETURN NEW; END$$",
                "CREATE TRIGGER name_it BEFORE INSERT ON parted FOR EACH ROW EXECUTE FUNCTION name_it()");
        Result result = Flows.write(Flows.rows("id,twice", "1,0", "11,0", "3,0", "4,0"), Jdbc.insert(source, "parted"));

        assertThat(Flows.rejected(result)).containsExactly(2L, 3L);
        assertThat(result.rejections().get(1).reason()).isEqualTo("no threes");
        assertThat(Flows.lines(db, "SELECT id, twice, name FROM parted ORDER BY id"))
                .containsExactly("1,2,n", "4,8,n");
        assertThatThrownBy(() -> Flows.write(Flows.rows("id,serial", "5,5"), Jdbc.insert(source, "parted")))
                .hasMessageContaining("GENERATED ALWAYS");
    }

    @Test
    void obeysRowSecurity() {
        String table = table("id int PRIMARY KEY");
        db.execute(
                "ALTER TABLE %s ENABLE ROW LEVEL SECURITY".formatted(table),
                "CREATE POLICY not_two ON %s USING (id <> 2)".formatted(table),
                "GRANT ALL ON %s TO pg_monitor".formatted(table));
        DataSource restricted = Flows.at(db.url() + "&options=-c%20role=pg_monitor");
        assertThat(Flows.rejected(Flows.write(Flows.rows("id", "1", "2", "3"), Jdbc.insert(restricted, table))))
                .containsExactly(2L);
        assertThat(Flows.rejected(Flows.write(Flows.rows("id", 50, String::valueOf), Jdbc.upsert(restricted, table))))
                .containsExactly(2L);
        assertThat(db.count(table)).isEqualTo(49);
    }

    @Test
    void aDeferredConstraintCostsOnlyTheRowThatBreaksIt() {
        String table = table("id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, name text");
        assertThat(Flows.rejected(Flows.write(Flows.rows("id", "1", "1", "2"), Jdbc.insert(source, table))))
                .containsExactly(2L);
        Flows.write(Flows.rows("id,name", 50, i -> i + ",a"), Jdbc.upsert(source, table));
        assertThat(content(table)).hasSize(50).startsWith("1,a");
    }

    @Test
    void aValueThatLooksLikeAnErrorsLineMisleadsNothing() {
        String table = table("id int CHECK (id <> 3), note text, other inet");
        Header header = Header.of("id", "note", "other");
        List<Row> rows = List.of(
                header.row(1, "a\nb\n", null),
                header.row(2, "", null),
                header.row(3, "COPY " + table + ", line 1", null),
                header.row(4, "", "x"));
        assertThat(Flows.rejected(Flows.write(rows, Jdbc.insert(source, table))))
                .containsExactly(3L, 4L);
    }

    @Test
    void readsWithoutTheSessionsTimeoutsAndLeavesThemAsTheyWere() throws SQLException {
        String timeouts = """
                SELECT setting FROM pg_settings
                WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')""";
        try (Connection connection = source.getConnection()) {
            Statements.execute(connection, timeouts.replace("setting FROM", "set_config(name, '9000', false) FROM"));
            DataSource pool = Flows.only(connection);

            for (Reader<Row> reader :
                    List.of(Jdbc.query(pool, timeouts), Jdbc.query(pool, timeouts + " AND 1 = ?", 1))) {
                assertThat(Flows.read(reader)).map(row -> row.get(0)).containsOnly("0");
                assertThat(Statements.texts(connection, timeouts)).containsOnly("9000");
            }
        }
    }

    @Test
    void aSlowWriterOutlastsTheRolesStatementTimeout() throws SQLException {
        String role = db.name() + "_reader";
        String password = UUID.randomUUID().toString();
        db.execute(
                "CREATE USER %s PASSWORD '%s'; ALTER ROLE %1$s SET statement_timeout = 500".formatted(role, password));
        // More than the buffers between the server and the writer hold.
        String large = "SELECT repeat('x', 1000) FROM generate_series(1, 60000)";
        String overdue = """
                SELECT query_start < clock_timestamp() - interval '700 ms' AND state = 'active'
                FROM pg_stat_activity WHERE usename = ?""";
        try (Connection watching = db.getConnection()) {
            DataSource limited =
                    Flows.at(db.url().replaceFirst("\\?.*", "?user=%s&password=%s".formatted(role, password)));
            AtomicBoolean first = new AtomicBoolean(true);

            Result result = DataflowBuilder.from(Jdbc.query(limited, large))
                    .writer(row -> {
                        if (first.getAndSet(false)) {
                            await().until(() ->
                                    Statements.texts(watching, overdue, role).contains("t"));
                        }
                    })
                    .run();

            assertThat(result.written()).isEqualTo(60_000);
        } finally {
            db.execute("DROP USER " + role);
        }
    }

    @Test
    void anUnreachableDatabaseIsOneMessageWithoutThePassword() {
        DataSource absent = Flows.at(db.url().replace(db.name(), db.name() + "_absent"));
        assertThatThrownBy(() -> Flows.write(Flows.rows("id", "1"), Jdbc.insert(absent, "t")))
                .hasMessageStartingWith("Cannot connect to the database.")
                .hasMessageContaining("_absent");
        assertThatThrownBy(() -> Flows.read(Jdbc.read(Flows.at("jdbc:none://me:secret@db/shop?password=secret"), "t")))
                .hasMessageContaining("No suitable driver")
                .hasMessageNotContaining("secret");
    }
}
