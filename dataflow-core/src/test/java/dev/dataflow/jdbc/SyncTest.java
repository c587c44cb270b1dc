package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.RunOptions;
import dev.dataflow.Title;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.internal.Statements;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a sync inserts, updates and removes, and what it leaves alone. */
class SyncTest extends OnShops {
    @ParameterizedTest
    @EnumSource
    void keepsIdsAndTheApplicationsColumns(Engine engine) {
        openShop(engine, 4, "UPDATE products SET stock = 9");
        List<String> ids = lines("SELECT id FROM products WHERE sku <> 'p4' ORDER BY id");
        FakeJob job = new FakeJob(rows("sku,price", "p1,1", "p2,20", "p3,3", "p5,5"), sync().touching("updated_at"));

        assertThat(job.run().rows()).isEqualTo(new RowCounts(1, 1, 2, 1));
        assertThat(lines(ALL)).containsExactly("p1,1,9", "p2,20,9", "p3,3,9", "p5,5,5");
        assertThat(lines("SELECT id FROM products ORDER BY id")).startsWith(ids.toArray(String[]::new));
        assertThat(lines("SELECT sku FROM products WHERE updated_at IS NOT NULL ORDER BY sku"))
                .containsExactly("p2", "p5");
        assertThat(job.changes())
                .extracting(OnShops::shown)
                .containsExactly("UPDATE p2 2>20", "INSERT p5 null>5", "REMOVE p4 4>null");
        assertThat(Flows.read(Jdbc.changes(source, "products", job.id))).isEqualTo(job.changes());
        assertThat(workTables()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aRejectedRowIsNotMissingAndAFilteredOneIs(Engine engine) {
        openShop(engine, 4);
        Result result = DataflowBuilder.from(rows("sku,price", "p1,1", "p2,cheap", "p3,9999", "p4,4", "p5,dear"))
                .filter(row -> !"p4".equals(row.get("sku")))
                .writer(sync())
                .run();

        assertThat(result.counts()).isEqualTo(new Counts(5, 0, 1, 1, 3));
        assertThat(Flows.rejected(result)).containsExactlyInAnyOrder(2L, 3L, 5L);
        assertThat(lines(ALL)).containsExactly("p1,1,5", "p2,2,5", "p3,3,5");
    }

    record Line(
            @Title("Art.-Nr.") String sku, @Title("Preis") int price) {}

    @ParameterizedTest
    @EnumSource
    void readsTheKeyOfALineThatGaveNoRecord(Engine engine, @TempDir Path folder) throws IOException {
        openShop(engine, 3);
        Path file = Files.writeString(folder.resolve("feed.csv"), "Art.-Nr.;Preis\np2;x\np1;10\nnew;x\np9;9999\n");
        FakeJob job = new FakeJob(() -> DataflowBuilder.from(Csv.read(file, Line.class))
                .batchSize(1)
                .writer(sync())
                .build());

        assertThat(job.run().rejections()).extracting(Rejection::line).containsExactly(2L, 4L, 5L);
        assertThat(job.journal.rejections.get(2).item()).contains("\"Art.-Nr.\":\"p9\"");
        assertThat(lines(ALL)).containsExactly("p1,10,5", "p2,2,5");
        assertThat(Jdbc.history(source, "products", Map.of("sku", "p1")))
                .singleElement()
                .satisfies(change -> {
                    assertThat(change.source()).endsWith("feed.csv");
                    assertThat(change.line()).isEqualTo(3);
                    assertThat(change.jobId()).isEqualTo(job.id);
                });
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsRemovedUnaskedIfAKeyCannotBeRead(Engine engine, @TempDir Path folder) throws IOException {
        openShop(engine, 3);
        Path file = folder.resolve("feed.csv");
        for (String bad : List.of(",2", "x,p2,2")) {
            Files.writeString(file, "sku,price\np1,10\n" + bad + "\np3,3\n");
            assertThat(new FakeJob(() -> DataflowBuilder.from(Csv.read(file))
                                    .writer(sync())
                                    .build())
                            .hold())
                    .contains("key of 1 of the rejected items", "1 row");
            assertThat(lines(ALL)).containsExactly("p1,1,5", "p2,2,5", "p3,3,5");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyOutsideTheScopeIsRejected(Engine engine) {
        openShop(engine, 3, "UPDATE products SET supplier = 2 WHERE sku <> 'p1'");
        Result result = write(rows("sku,price", "p1,10", "p2,20", "p4,4"), sync().within("supplier", 2));

        assertThat(result.rejections())
                .singleElement()
                .satisfies(one -> assertThat(one.reason()).contains("p1", "outside"));
        assertThat(lines("SELECT sku, price, supplier FROM products ORDER BY sku"))
                .containsExactly("p1,1,1", "p2,20,2", "p4,4,2");
    }

    @ParameterizedTest
    @EnumSource
    void theScopeCompletesTheKey(Engine engine) {
        open(
                engine,
                "CREATE TABLE t (shop INT NOT NULL, sku VARCHAR(9) NOT NULL, n INT, PRIMARY KEY (shop, sku))",
                "INSERT INTO t VALUES (1, 'a', 1), (2, 'a', 1), (2, 'b', 1)");
        write(rows("sku,n", "a,2"), Jdbc.sync(source, "t", "sku").within("shop", "2"));
        assertThat(everything("t")).containsExactly("1,a,1", "2,a,2");
    }

    @ParameterizedTest
    @EnumSource
    void aMarkedRowIsRemovedOnceAndComesBack(Engine engine) {
        openShop(engine, 3);
        for (JdbcWriter writer : List.of(sync(), sync().updating("price"))) {
            JdbcWriter marking = writer.whenMissing(Missing.set("active", 0)).touching("updated_at");
            assertThat(write(feed(2), marking).rows()).isEqualTo(new RowCounts(0, 0, 2, 1));
            assertThat(lines("SELECT sku FROM products WHERE active = 0 AND updated_at IS NOT NULL"))
                    .containsExactly("p3");
            assertThat(write(feed(2), marking.holdingIf(Guard.removesRows(0))).rows())
                    .isEqualTo(new RowCounts(0, 0, 2, 0));
            assertThat(write(feed(3), marking).rows()).isEqualTo(new RowCounts(0, 1, 2, 0));
            assertThat(lines("SELECT DISTINCT active FROM products")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMarkMayBeATruthOrATime(Engine engine) {
        open(
                engine,
                "CREATE TABLE t (id INT PRIMARY KEY, live BOOLEAN DEFAULT TRUE, state VARCHAR(9) DEFAULT 'on', gone TIMESTAMP NULL)",
                "INSERT INTO t (id) VALUES (1), (2)");
        JdbcWriter writer = Jdbc.sync(source, "t", "id")
                .whenMissing(Missing.set("live", false).andSet("state", "off").andSet("gone", Missing.NOW));
        write(rows("id", "1"), writer);
        assertThat(lines("SELECT id FROM t WHERE NOT live AND state = 'off' AND gone IS NOT NULL"))
                .containsExactly("2");
        assertThat(write(rows("id", "1"), writer).rows().removed()).isZero();
        write(rows("id", "1", "2"), writer);
        assertThat(lines("SELECT id FROM t WHERE live AND state = 'on' AND gone IS NULL"))
                .hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void aLimitedRunRemovesNothing(Engine engine) {
        openShop(engine, 3);
        DataflowBuilder.from(rows("sku,price", "p1,10", "p2,20"))
                .writer(sync())
                .build()
                .run(RunOptions.defaults().withLimit(1));
        assertThat(lines(ALL)).containsExactly("p1,10,5", "p2,2,5", "p3,3,5");
    }

    @ParameterizedTest
    @EnumSource
    void theApplicationMayWriteMeanwhile(Engine engine) {
        openShop(engine, 300);
        writeInterrupted(
                feed(298, "p299,7"),
                sync(),
                150,
                "INSERT INTO products (sku, price) VALUES ('own', 1)",
                "UPDATE products SET stock = 0 WHERE sku = 'p299'");
        assertThat(lines(ALL)).hasSize(300).contains("own,1,5", "p299,7,0").doesNotContain("p300,300,5");
    }

    @ParameterizedTest
    @EnumSource
    void theLastRowOfAKeyCounts(Engine engine) {
        openShop(engine, 2);
        Result result = write(rows("sku,price", "p1,7", "p2,2", "new,1", "p1,1", "p2,8", "new,2"), sync());
        assertThat(lines(ALL)).containsExactly("new,2,5", "p1,1,5", "p2,8,5");
        assertThat(result.rows()).isEqualTo(new RowCounts(1, 1, 4, 0));
        assertThat(result.notices()).anyMatch(notice -> notice.contains("3 of its keys"));

        write(
                List.of(
                        Map.of("sku", "p1", "price", 3),
                        Map.of("sku", "p1", "stock", 4),
                        Map.of("sku", "p2", "stock", 1),
                        Map.of("sku", "p2", "stock", 5)),
                sync());
        assertThat(lines(ALL)).containsExactly("p1,3,4", "p2,8,5");
    }

    @ParameterizedTest
    @EnumSource
    void aUniqueValueMayPassFromARemovedRowToANewOne(Engine engine) {
        open(engine, "CREATE TABLE t (id INT PRIMARY KEY, ean INT UNIQUE)", "INSERT INTO t VALUES (1, 11), (2, 22)");
        assertThat(write(rows("id,ean", "3,11", "2,22"), Jdbc.sync(source, "t", "id"))
                        .rejected())
                .isZero();
        assertThat(everything("t")).containsExactly("2,22", "3,11");
    }

    @ParameterizedTest
    @EnumSource
    void createsParentsOnlyWithItsRows(Engine engine) {
        open(
                engine,
                "CREATE TABLE groups2 (%s, code VARCHAR(9) NOT NULL UNIQUE)".formatted(engine.generatedId()),
                "CREATE TABLE t (%s, sku VARCHAR(9) NOT NULL UNIQUE, group_id BIGINT, up BIGINT, FOREIGN KEY (group_id) REFERENCES groups2 (id), FOREIGN KEY (up) REFERENCES t (id))"
                        .formatted(engine.generatedId()));
        JdbcWriter writer = Jdbc.sync(source, "t", "sku")
                .lookingUp(Lookup.of("group_id").from("group").by("code").creating())
                .lookingUp("up", "parent", "sku");
        List<Row> tree = rows("sku,group,parent", "leaf,a,branch", "root,a,", "branch,b,root", "lost,c,nowhere");
        FakeJob job = new FakeJob(tree, writer.holdingIf(Guard.finds("any", "SELECT sku FROM t")));

        job.hold();
        assertThat(db.count("groups2")).isZero();
        assertThat(job.approved().run().rejections())
                .singleElement()
                .satisfies(one -> assertThat(one.reason()).startsWith("Column 'parent'"));
        assertThat(
                        lines(
                                "SELECT t.sku, code, p.sku FROM t JOIN groups2 g ON g.id = t.group_id LEFT JOIN t p ON p.id = t.up ORDER BY 1"))
                .containsExactly("branch,b,root", "leaf,a,branch", "root,a,");
        assertThat(write(tree.subList(0, 3), writer).rows()).isEqualTo(new RowCounts(0, 0, 3, 0));

        List<String> whole = everything("t");
        FakeJob felling = new FakeJob(tree.subList(1, 2), writer);
        assertThat(felling.run().rows().removed()).isEqualTo(2);
        assertThat(felling.undo().run().rejected()).isZero();
        assertThat(everything("t")).isEqualTo(whole);
    }

    @ParameterizedTest
    @EnumSource
    void resumesItsGathering(Engine engine) {
        openShop(engine, 50);
        AtomicInteger seen = new AtomicInteger();
        FakeJob job = new FakeJob(() -> DataflowBuilder.from(
                        Jdbc.query(source, "SELECT sku, price + 1 AS price FROM products WHERE price < 50")
                                .orderedBy("sku"))
                .step(row -> {
                    seen.incrementAndGet();
                    return row;
                })
                .batchSize(10)
                .writer(sync())
                .build());

        assertThat(job.run(options -> options.withStopSignal(() -> seen.get() >= 35))
                        .stopped())
                .isTrue();
        assertThat(lines(ALL)).contains("p1,1,5").hasSize(50);
        assertThat(job.run().rows()).isEqualTo(new RowCounts(0, 49, 0, 1));
        assertThat(seen.get()).isLessThan(60);
        assertThat(job.run().rows()).isEqualTo(new RowCounts(0, 49, 0, 1));
        assertThat(lines(ALL)).contains("p1,2,5").hasSize(49);
        assertThat(workTables()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "MARIADB", "MYSQL"})
    void locksOnlyTheRowsThatChange(Engine engine) throws SQLException {
        openShop(engine, 100);
        try (Connection other = db.getConnection()) {
            other.setAutoCommit(false);
            Statements.execute(other, "UPDATE products SET stock = 0 WHERE sku = 'p1'");
            assertThat(assertTimeoutPreemptively(Duration.ofSeconds(40), () -> write(feed(98, "p99,1", "q1,1"), sync()))
                            .rows())
                    .isEqualTo(new RowCounts(1, 1, 98, 1));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "MARIADB"})
    void aUserWhoMayNotCreateTablesIsToldBeforeAnythingIsRead(Engine engine) {
        openShop(engine, 1);
        DataSource user = userWith("GRANT SELECT, INSERT, UPDATE, DELETE ON products TO %s");
        AtomicInteger read = new AtomicInteger();
        assertThatThrownBy(() -> DataflowBuilder.from(feed(1).stream().peek(row -> read.incrementAndGet()))
                        .writer(Jdbc.sync(user, "products", "sku"))
                        .run())
                .hasMessageContaining("Let this user create and drop tables");
        assertThat(read).hasValue(0);
    }
}
