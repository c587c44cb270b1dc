package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.ChangeSet;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.Writers;
import dev.dataflow.format.SmallJvm;
import dev.dataflow.jdbc.internal.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Syncs and undos on tables with unusual keys, constraints, triggers and rights. */
class SyncSchemasTest extends OnShops {
    /** Checks the counts of the dry run and the job, that a second job changes nothing, and that the undo and its own are exact. */
    private void roundTrip(List<?> items, JdbcWriter writer, RowCounts counts, String... tables) {
        Supplier<List<List<String>>> all =
                () -> Stream.of(tables).map(this::everything).toList();
        List<List<String>> before = all.get();
        assertThat(new FakeJob(items, writer).runDry().rows()).isEqualTo(counts);
        FakeJob job = new FakeJob(items, writer);
        assertThat(job.run().rows()).isEqualTo(counts);
        List<List<String>> after = all.get();
        assertThat(new FakeJob(items, writer).runDry().rows()).isEqualTo(new RowCounts(0, 0, items.size(), 0));
        FakeJob undo = job.undo();
        assertThat(undo.run().rejections()).isEmpty();
        assertThat(all.get()).isEqualTo(before);
        assertThat(undo.undo().run().rejections()).isEmpty();
        assertThat(all.get()).isEqualTo(after);
    }

    @ParameterizedTest
    @EnumSource
    void aRowMayReferToItself(Engine engine) {
        // InnoDB deletes such a row only by a cascade.
        open(
                engine,
                "CREATE TABLE t (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES t (id) ON DELETE CASCADE)",
                "INSERT INTO t VALUES (1, 1), (2, 1), (3, NULL)");
        roundTrip(rows("id,boss", "3,", "5,4", "4,4"), Jdbc.sync(source, "t", "id"), new RowCounts(2, 0, 1, 2), "t");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "MARIADB", "MYSQL", "SQLITE"})
    void theDatabaseSaysWhatIsInScopeAndWhichKeyIsWhich(Engine engine) {
        open(engine);
        String loose = engine.isMySql() ? "" : engine == Engine.SQLITE ? "COLLATE NOCASE" : "COLLATE loose";
        if (loose.endsWith("loose")) {
            db.execute("CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        }
        db.execute(
                "CREATE TABLE t (k VARCHAR(9) %s PRIMARY KEY, shop VARCHAR(9) %<s)".formatted(loose),
                "INSERT INTO t VALUES ('a', 'ACME'), ('b', 'ACME'), ('c', 'other')");
        roundTrip(rows("k", "A"), Jdbc.sync(source, "t", "k").within("shop", "acme"), new RowCounts(0, 1, 0, 1), "t");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "MARIADB", "MYSQL", "SQLITE"})
    void aKeyMayBeNullableAndTheChildrenHaveNone(Engine engine) {
        open(
                engine,
                "CREATE TABLE t (%s, k CHAR(4) UNIQUE, n INT, twice INT GENERATED ALWAYS AS (2 * n) STORED)"
                        .formatted(engine.generatedId()),
                "CREATE TABLE parts (t_id BIGINT, n INT, FOREIGN KEY (t_id) REFERENCES t (id))",
                "INSERT INTO t (k, n) VALUES ('a', 1), ('ü', 2), (NULL, 3)",
                "INSERT INTO parts SELECT id, n FROM t");
        List<?> parts = List.of(Map.of("n", 7), Map.of("n", 7));
        roundTrip(
                List.of(Map.of("k", "new", "n", 4, "parts", parts), Map.of("k", "a", "n", 1, "parts", parts)),
                Jdbc.sync(source, "t", "k").children("parts", "parts"),
                new RowCounts(1, 1, 0, 1),
                "t",
                "parts");
    }

    @Test
    void whatTheServerRespellsIsNoChange() {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE t (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), k int UNIQUE, doc jsonb, tags text[])",
                "CREATE TABLE parts (t_id uuid REFERENCES t, doc jsonb)");
        String doc = "{\"bb\":1.50,\"a\":[null]}";
        roundTrip(
                List.of(Map.of(
                        "k", 1, "doc", doc, "tags", List.of("x", "y z", "NULL"), "parts", List.of(Map.of("doc", doc)))),
                Jdbc.sync(source, "t", "k").children("parts", "parts"),
                new RowCounts(1, 0, 0, 0),
                "t",
                "parts");
        assertThat(write(
                                List.of(Map.of("k", 1, "doc", doc.replace("1.50", "1.5"))),
                                Jdbc.sync(source, "t", "k").children("parts", "parts"))
                        .rows()
                        .updated())
                .isOne();
    }

    @Test
    void anUndoCanBeUndoneThoughATriggerStampsTheRows() {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE t (id int PRIMARY KEY, n int, at timestamptz)",
                trigger("BEFORE INSERT OR UPDATE", "t", "NEW.at = clock_timestamp(); RETURN NEW;"),
                "INSERT INTO t VALUES (1, 1), (2, 2)",
                "CREATE VIEW plain AS SELECT id, n FROM t");
        roundTrip(rows("id,n", "1,5", "3,3"), Jdbc.sync(source, "t", "id"), new RowCounts(1, 1, 0, 1), "plain");
    }

    @Test
    void aRowThatATriggerKeepsKeepsItsChildren() {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE TABLE parts (t_id int REFERENCES t, value int)",
                trigger("BEFORE DELETE", "t", "RETURN NULL;"));
        JdbcWriter writer = Jdbc.sync(source, "t", "id").children("parts", "parts");
        List<?> items = List.of(Map.of("id", 1, "parts", List.of(1)), Map.of("id", 2, "parts", List.of(2)));
        FakeJob first = new FakeJob(items, writer);
        first.run();
        FakeJob second = new FakeJob(items.subList(0, 1), writer);
        assertThat(second.hold()).contains("A trigger");
        assertThat(second.approved().run().rows().removed()).isZero();
        assertThatThrownBy(first.undo()::run).hasMessageContaining("A trigger");
        assertThat(everything("parts")).containsExactly("1,1", "2,2");
    }

    @Test
    void aDeferredForeignKeyKeepsItsRowAsAnyOther() {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE TABLE uses (t_id int REFERENCES t DEFERRABLE INITIALLY DEFERRED)",
                "INSERT INTO t VALUES (1), (2), (3)",
                "INSERT INTO uses VALUES (2)");
        FakeJob job = new FakeJob(rows("id", "1"), Jdbc.sync(source, "t", "id"));
        job.hold();
        assertThat(job.approved().run().rows().removed()).isOne();
    }

    @Test
    void aCascadeIntoRowsThatTheUserCannotSeeIsHeld() {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE TABLE closed (t_id int REFERENCES t)",
                "INSERT INTO t VALUES (1), (2), (3)");
        DataSource user = userWith(
                "GRANT ALL ON t TO %s",
                "GRANT ALL ON SCHEMA " + lines("SELECT current_schema()").get(0) + " TO %s");
        write(rows("id", "1", "2", "3"), Jdbc.sync(source, "t", "id"));
        assertThatThrownBy(() -> write(rows("id", "1", "2"), Jdbc.sync(user, "t", "id")))
                .hasMessageContainingAll("dataflow_change_sets", "Let this user select");
        db.execute("GRANT ALL ON dataflow_changes, dataflow_change_sets TO PUBLIC");
        assertThat(write(rows("id", "1", "2"), Jdbc.sync(user, "t", "id"))
                        .rows()
                        .removed())
                .isOne();

        db.execute(
                "CREATE TABLE notes (t_id int REFERENCES t ON DELETE CASCADE)",
                "INSERT INTO notes VALUES (2)",
                "GRANT ALL ON notes TO PUBLIC",
                "ALTER TABLE notes ENABLE ROW LEVEL SECURITY");
        assertThat(new FakeJob(rows("id", "1"), Jdbc.sync(user, "t", "id")).hold())
                .contains("notes (which this user cannot wholly see)");
        assertThat(db.count("notes")).isOne();
    }

    @Test
    void aKeyThatAnotherSessionAddsDuringTheApplyIsAStoredOne() throws Exception {
        openShop(Engine.POSTGRES_15, 0);
        FakeJob job = new FakeJob(feed(3), sync().within("supplier", 1));
        try (Connection other = db.getConnection()) {
            other.setAutoCommit(false);
            Statements.execute(
                    other, "INSERT INTO products (sku, price, supplier) VALUES ('p1', 10, 2), ('p2', 20, 1)");
            CompletableFuture<Result> run = CompletableFuture.supplyAsync(job::run);
            awaitBlocked(other, run);
            other.commit();
            assertThat(run.get().rejections())
                    .singleElement()
                    .satisfies(one -> assertThat(one.reason()).contains("p1", "outside"));
        }
        assertThat(job.changes())
                .extracting(OnShops::shown)
                .containsExactlyInAnyOrder("UPDATE p2 20>2", "INSERT p3 null>3");
    }

    private static void awaitBlocked(Connection holder, Future<?> run) throws SQLException {
        String blocked =
                "SELECT pid FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
        while (!run.isDone() && Statements.texts(holder, blocked).isEmpty()) {
            Thread.onSpinWait();
        }
    }

    @Test
    void anApplyThatLosesADeadlockStartsAgain() throws Exception {
        openShop(Engine.POSTGRES_15, 2);
        try (Connection other = db.getConnection()) {
            other.setAutoCommit(false);
            Statements.execute(other, "SET deadlock_timeout = '1min'; UPDATE products SET stock = 0 WHERE sku = 'p2'");
            CompletableFuture<Result> run =
                    CompletableFuture.supplyAsync(() -> write(rows("sku,price", "p1,10", "p3,9999"), sync()));
            awaitBlocked(other, run);
            Statements.execute(other, "UPDATE products SET stock = 0 WHERE sku = 'p1'");
            other.commit();
            assertThat(run.get().rows()).isEqualTo(new RowCounts(0, 1, 0, 1));
            assertThat(Flows.rejected(run.get())).containsExactly(2L);
        }
        assertThat(lines(ALL)).containsExactly("p1,10,0");
    }

    @Test
    void oneNoticeNamesTheParentsOfNewAndChangedRows() {
        open(
                Engine.SQLITE,
                "CREATE TABLE kinds (id INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE)",
                "CREATE TABLE t (id INT PRIMARY KEY, kind_id INT REFERENCES kinds)",
                "INSERT INTO t VALUES (1, NULL)");
        assertThat(write(
                                rows("id,kind", "1,a", "2,b"),
                                Jdbc.sync(source, "t", "id")
                                        .lookingUp(Lookup.of("kind_id")
                                                .from("kind")
                                                .by("code")
                                                .creating()))
                        .notices())
                .anyMatch(notice -> notice.contains("'a', 'b'"));
    }

    @ParameterizedTest
    @EnumSource
    void uniquePositionsMayAllShiftThoughAKeyComesTwice(Engine engine) {
        open(engine, "CREATE TABLE t (id INT PRIMARY KEY, place INT UNIQUE, n INT)");
        write(rows("id,place", 120, i -> i + "," + i), Jdbc.insert(source, "t"));
        List<Object> items = new ArrayList<>(rows("id,place", 120, i -> i + "," + (i + 1)));
        items.addAll(rows("id,place,n", "500,500,1", "500,500,2"));
        assertThat(write(items, Jdbc.sync(source, "t", "id")).rejections()).isEmpty();
        assertThat(lines("SELECT id, n FROM t WHERE place <> id + 1")).containsExactly("500,2");
    }

    @ParameterizedTest
    @EnumSource
    void anItemStaysWholeIfOneOfItsRowsGetsASecondTurn(Engine engine) {
        open(
                engine,
                "CREATE TABLE t (id INT PRIMARY KEY, ean INT UNIQUE, n INT CHECK (n > 0))",
                "INSERT INTO t VALUES (1, 11, 1)");
        List<List<Row>> items = List.of(rows("id,ean,n", "2,11,1", "3,33,0"), rows("id,ean,n", "1,12,1"));
        Result result = write(
                items, Writers.<Row>eachElement(Jdbc.upsert(source, "t", "id").atomic()));
        assertThat(Flows.rejected(result)).containsExactly(1L);
        assertThat(everything("t")).containsExactly("1,12,1");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "MARIADB", "MYSQL", "SQLITE"})
    void oldValuesGoWhenTheirPeriodEndsAndTheMarkStays(Engine engine) {
        openShop(engine, 1);
        FakeJob job = new FakeJob(feed(2), sync().keepingHistory(Duration.ofMillis(1)));
        job.run();
        write(feed(2), sync());
        assertThat(db.count("dataflow_changes")).isZero();
        assertThat(job.sets()).extracting(ChangeSet::state).containsExactly(ChangeSet.State.APPLIED);
    }

    @Test
    void aColumnWithOneOfOurNamesIsRefused() {
        open(Engine.SQLITE, "CREATE TABLE t (id INT PRIMARY KEY, dataflow_row INT)");
        assertThatThrownBy(() -> write(rows("id", "1"), Jdbc.sync(source, "t", "id")))
                .hasMessageContainingAll("'dataflow_row'", "Rename it");
    }

    @Test
    void largeStoredRowsAreRemovedAndBroughtBackInLittleMemory() throws Exception {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE t (id int PRIMARY KEY, body text)",
                "INSERT INTO t SELECT i, repeat('x', 100000) FROM generate_series(1, 600) i");
        assertThat(SmallJvm.start("64m", Map.of(), SyncSchemasTest.class, db.url())
                        .waitFor())
                .isZero();
        assertThat(lines("SELECT sum(length(body)) FROM t")).containsExactly("60000000");
    }

    public static void main(String[] arguments) {
        FakeJob job = new FakeJob(
                rows("id", "1"), Jdbc.sync(Flows.at(arguments[0]), "t", "id").holdingIf(Guard.removesShare(1)));
        assertThat(job.run().rows().removed()).isEqualTo(599);
        assertThat(job.undo().run().rows().inserted()).isEqualTo(599);
    }
}
