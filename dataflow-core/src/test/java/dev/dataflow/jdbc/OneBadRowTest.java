package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rejected;
import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.dataflow.Header;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An error about one row costs that row, whatever its code, and any other error fails the job. */
class OneBadRowTest extends OnEngines {
    /** Tries the bad line alone, and first, in the middle and last among few and among many. */
    private void assertCostsOnlyItself(
            String table, Writer<Object> writer, String header, IntFunction<String> good, String bad) {
        assertThatThrownBy(() -> write(rows(header, bad), writer)).hasMessageStartingWith("Every item was rejected");
        for (int size : List.of(5, 120)) {
            db.execute("DELETE FROM " + table);
            Result result = write(rows(header, size, i -> i == 1 || i == 3 || i == size ? bad : good.apply(i)), writer);
            assertThat(rejected(result)).containsExactly(1L, 3L, (long) size);
            assertThat(db.count(table)).isEqualTo(size - 3);
        }
    }

    private void assertBothModes(String header, IntFunction<String> good, String bad) {
        assertCostsOnlyItself("t", Jdbc.insert(source, "t"), header, good, bad);
        assertCostsOnlyItself("t", Jdbc.upsert(source, "t"), header, good, bad);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "POSTGRES_18"})
    void aMalformedValue(Engine engine) {
        open(
                engine,
                "CREATE EXTENSION ltree",
                "CREATE EXTENSION hstore",
                "CREATE TABLE t (id int PRIMARY KEY, path ltree, words tsvector, tags hstore)");
        for (String bad : List.of("0,a..b,,", "0,,'open,", "0,,,a=>")) {
            assertBothModes("id,path,words,tags", i -> i + ",a.b,word,a=>b", bad);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aKeyThatTheCharacterSetLacks(Engine engine) {
        open(engine, "CREATE TABLE t (id VARCHAR(9) CHARACTER SET latin1 PRIMARY KEY, n INT UNIQUE)");
        assertBothModes("id,n", i -> "k" + i + "," + i, "Łódź,0");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aViewsCheckOption(Engine engine) {
        open(
                engine,
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE VIEW v AS SELECT * FROM t WHERE id > 0 WITH CHECK OPTION");
        assertCostsOnlyItself("t", Jdbc.insert(source, "v"), "id", String::valueOf, "0");
    }

    @Test
    void aFunctionalIndex() {
        open(Engine.MYSQL, "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20), INDEX ((CAST(v AS CHAR(3)))))");
        assertBothModes("id,v", i -> i + ",abc", "0,too long");
        assertThat(rejected(write(rows("id,v", "500,too long", "500,abc"), Jdbc.insertIgnore(source, "t"))))
                .containsExactly(1L);
    }

    @Test
    void aFunctionThatRefusesItsArgument() {
        open(Engine.SQLITE, "CREATE TABLE t (id INT PRIMARY KEY, doc TEXT)", "CREATE INDEX i ON t (doc ->> 'a')");
        assertBothModes("id,doc", i -> i + ",{}", "0,{");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "POSTGRES_18"})
    void aDeferredKeyOnAPartition(Engine engine) {
        open(
                engine,
                "CREATE TABLE parent AS SELECT 1 AS id",
                "ALTER TABLE parent ADD PRIMARY KEY (id)",
                "CREATE TABLE t (id int PRIMARY KEY, up int) PARTITION BY RANGE (id)",
                "CREATE TABLE p PARTITION OF t DEFAULT",
                "ALTER TABLE p ADD FOREIGN KEY (up) REFERENCES parent INITIALLY DEFERRED");
        assertBothModes("id,up", i -> i + ",1", "0,2");
    }

    @Test
    void aDeferredKeyOnSqlite() {
        open(
                Engine.SQLITE,
                "CREATE TABLE parent (a INT, b TEXT, PRIMARY KEY (a, b))",
                "INSERT INTO parent VALUES (1, 'x')",
                "CREATE TABLE t (id INTEGER PRIMARY KEY, a INT, b TEXT, up INT REFERENCES t (id) DEFERRABLE INITIALLY DEFERRED,"
                        + " FOREIGN KEY (a, b) REFERENCES parent DEFERRABLE INITIALLY DEFERRED)");
        assertBothModes("id,a,b,up", i -> i + (i % 2 == 0 ? ",1,x," : ",7,,"), "0,1,y,");
        assertThat(rejected(write(rows("id,a,b,up", "2,1,y,", "4,1,x,9999", "5,1,x,2"), Jdbc.upsert(source, "t"))))
                .containsExactly(1L, 2L);
        assertThat(write(rows("id,a,b,up", 900, i -> 1000 + i + ",,,1900"), Jdbc.insert(source, "t"))
                        .written())
                .isEqualTo(900);
    }

    @Test
    void aRowAboveTheLargestPacket() {
        open(Engine.MARIADB, "CREATE TABLE t (id INT PRIMARY KEY, n INT, v LONGTEXT)");
        int limit = Integer.parseInt(db.value("SELECT @@max_allowed_packet"));
        List<Row> rows = rows("id,n,v", "1,1,a", "2,2," + "'".repeat(limit / 2 + 1), "3,3,c");
        assertThat(write(rows, Jdbc.insert(source, "t")).rejections())
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("max_allowed_packet");
        db.execute("ALTER TABLE t ADD UNIQUE (n)");
        assertThat(rejected(write(rows, Jdbc.upsert(source, "t")))).containsExactly(2L);
        assertThat(db.count("t")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 100})
    void aKeyWithoutOverlaps(int size) {
        open(
                Engine.POSTGRES_18,
                "CREATE EXTENSION btree_gist",
                "CREATE TABLE t (id int, during int4range, v int, PRIMARY KEY (id, during WITHOUT OVERLAPS))",
                "INSERT INTO t VALUES (1, '[1,5)', 0), (2, '[3,9)', 0)");
        Header header = Header.of("id", "during", "v");
        Result result = write(
                IntStream.rangeClosed(1, size)
                        .mapToObj(i -> header.row(i, "[1,5)", 1))
                        .toList(),
                Jdbc.upsert(source, "t"));
        assertThat(rejected(result)).containsExactly(2L);
        assertThat(lines("SELECT v FROM t ORDER BY id")).hasSize(size).startsWith("1", "0", "1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RAISE 'row %', NEW.id USING ERRCODE = 'ZZ001';",
                "IF NEW.id = 2 THEN RAISE 'no' USING ERRCODE = 'disk_full'; END IF;",
                "IF NEW.id = 2 THEN RAISE 'no' USING ERRCODE = 'lock_not_available'; END IF;",
                "IF NEW.id = 2 THEN INSERT INTO nowhere VALUES (1); END IF;"
            })
    void aFaultOfTheTargetRejectsNothing(String fault) {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE t (id int PRIMARY KEY)",
                trigger("BEFORE INSERT", "t", fault + " RETURN NEW;"));
        for (int size : List.of(1, 3, 1000)) {
            assertThatThrownBy(() -> write(rows("id", size, i -> String.valueOf(i + 1)), Jdbc.upsert(source, "t")))
                    .hasMessageContaining("failed at or after");
        }
        assertThat(db.count("t")).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void soDoesAnUnknownErrorForEveryRow(Engine engine) {
        open(
                engine,
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MESSAGE_TEXT = 'closed'");
        assertThatThrownBy(() -> write(rows("id", 150, String::valueOf), Jdbc.insert(source, "t")))
                .hasMessageContaining("closed");
    }

    @ParameterizedTest
    @EnumSource
    void aMissingParentIsToldFromOtherRefusals(Engine engine) throws SQLException {
        open(
                engine,
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE t (id INT NOT NULL, FOREIGN KEY (id) REFERENCES parent (id))");
        try (Connection connection = source.getConnection()) {
            JdbcDialect dialect = JdbcDialect.of(connection);
            assertThat(Stream.of("1", "NULL")
                            .map(id -> catchThrowableOfType(
                                    SQLException.class,
                                    () -> Statements.execute(connection, "INSERT INTO t VALUES (%s)".formatted(id))))
                            .map(dialect::isMissingParent))
                    .containsExactly(true, false);
        }
    }
}
