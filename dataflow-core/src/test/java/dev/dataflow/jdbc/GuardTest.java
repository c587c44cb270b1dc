package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.ChangeSet;
import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.RunHeldException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds a job's changes back, and what becomes of them then. */
class GuardTest extends OnShops {
    @ParameterizedTest
    @EnumSource
    void aSyncIsHeldIfItsSourceIsEmptyOrLacksMuch(Engine engine) {
        openShop(engine, 60);
        assertThat(new FakeJob(feed(0), sync()).hold()).contains("no row");
        FakeJob job = new FakeJob(feed(47, "new,1"), sync());
        assertThat(job.hold())
                .isEqualToIgnoringCase(
                        "The job would remove 13 of the 60 rows of the table 'products' (21.7%), and the limit is 20%.");
        assertThat(db.count("products")).isEqualTo(60);
        assertThat(job.journal.last().counts().written()).isZero();
        assertThat(job.changes())
                .extracting(OnShops::shown)
                .hasSize(14)
                .contains("INSERT new null>1", "REMOVE p60 60>null");
        job.hold();

        Result result = job.approved().run();
        assertThat(result.rows()).isEqualTo(new RowCounts(1, 0, 47, 13));
        assertThat(result.counts()).isEqualTo(new Counts(48, 0, 48, 0, 0));
        assertThat(write(feed(39), sync()).rows().removed()).isEqualTo(9);
        assertThat(write(feed(29), sync()).rows().removed()).isEqualTo(10);
        assertThat(workTables()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void eachGuardSaysByHowMuch(Engine engine) {
        openShop(engine, 5);
        List<Row> feed = rows("sku,price", "p1,100", "p2,", "p3,4", "p4,9999", "p5,5");
        Map.of(
                        Guard.movesByFactor("price", 100, 0.1),
                        "move price by a factor of 100 or more in 2 of the 5",
                        Guard.empties("price", 0.1),
                        "empty price in 1 of the 5",
                        Guard.changesRows(2),
                        "and the limit is 2.",
                        Guard.changesShare(0.5),
                        "change 4 of the 5",
                        Guard.rejectsRows(0),
                        "reject 1 of the 5 items",
                        Guard.matches("dearer", change -> "4".equals(String.valueOf(change.after("price")))),
                        "'dearer' matches the changes to 1 row",
                        Guard.finds("unpriced", "SELECT sku FROM products WHERE price IS NULL"),
                        "'unpriced' would find [p2]")
                .forEach((guard, message) -> assertThatThrownBy(() -> write(feed, sync().holdingIf(guard)))
                        .isInstanceOf(RunHeldException.class)
                        .hasMessageContaining(message));
        assertThat(lines(ALL)).containsExactly("p1,1,5", "p2,2,5", "p3,3,5", "p4,4,5", "p5,5,5");
        assertThat(workTables()).isEmpty();

        assertThat(write(feed, sync().holdingIf(Guard.empties("price", 0.2)).holdingIf(Guard.rejectsShare(0.2)))
                        .rows())
                .isEqualTo(new RowCounts(0, 3, 1, 0));
    }

    @ParameterizedTest
    @EnumSource
    void anApprovalCoversOnlyWhatWasShown(Engine engine) {
        openShop(engine, 3);
        FakeJob job = new FakeJob(feed(2), sync().holdingIf(Guard.removesRows(0)));
        job.hold();
        db.execute("UPDATE products SET price = 7 WHERE sku = 'p1'");

        assertThat(job.approved().hold()).contains("1 row that had not been shown");
        assertThat(job.changes()).extracting(OnShops::shown).containsExactly("UPDATE p1 7>1", "REMOVE p3 3>null");
        assertThat(job.approved().run().rows()).isEqualTo(new RowCounts(0, 1, 1, 1));
    }

    @ParameterizedTest
    @EnumSource
    void aNewerJobOfTheSameScopeCancelsAHeldOne(Engine engine) {
        openShop(engine, 3);
        FakeJob held = new FakeJob(feed(0), sync().within("supplier", 1));
        held.hold();
        write(rows("sku,price", "other,1"), sync().within("supplier", 2));
        assertThat(held.sets().get(0).state()).isEqualTo(ChangeSet.State.HELD);

        FakeJob newer = new FakeJob(feed(2), sync().within("supplier", 1));
        newer.run();
        assertThat(newer.superseded).containsExactly(held.id);
        assertThatThrownBy(held::approved).hasMessageContaining("obsolete");
        assertThatThrownBy(held::run).hasMessageContaining("obsolete");
        assertThat(db.count("products")).isEqualTo(3);
        assertThat(workTables()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aRemovalThatOthersReferToIsHeld(Engine engine) {
        openShop(
                engine,
                4,
                "CREATE TABLE reviews (product BIGINT, FOREIGN KEY (product) REFERENCES products (id) ON DELETE CASCADE)",
                "CREATE TABLE sales (product BIGINT, FOREIGN KEY (product) REFERENCES products (id))",
                "INSERT INTO reviews SELECT id FROM products WHERE sku = 'p2'",
                "INSERT INTO sales SELECT id FROM products WHERE sku = 'p3'");
        assertThat(write(feed(3), sync()).rows().removed()).isOne();
        FakeJob job = new FakeJob(feed(1), sync());
        assertThat(job.hold()).containsIgnoringCase("[reviews, sales] refer to 2 rows");
        assertThat(db.count("reviews")).isOne();

        assertThat(job.approved().run().notices()).anyMatch(notice -> notice.contains("refuses to let go of 1 row"));
        assertThat(lines(ALL)).containsExactly("p1,1,5", "p3,3,5");
    }

    @ParameterizedTest
    @EnumSource
    void aDryRunShowsTheSameChanges(Engine engine) {
        openShop(engine, 3);
        FakeJob job = new FakeJob(rows("sku,price", "p1,1", "p2,20", "new,5"), sync().holdingIf(Guard.removesRows(0)));
        Result result = job.runDry();
        assertThat(result.rows()).isEqualTo(new RowCounts(1, 1, 1, 1));
        assertThat(result.notices()).anyMatch(notice -> notice.contains("would be held"));
        assertThat(job.changes())
                .extracting(OnShops::shown)
                .containsExactly("UPDATE p2 2>20", "INSERT new null>5", "REMOVE p3 3>null");
        assertThat(lines(ALL)).containsExactly("p1,1,5", "p2,2,5", "p3,3,5");
        assertThat(workTables()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anAtomicLoadLeavesTheTableAsItWasUnlessAllIsWell(Engine engine) {
        openShop(engine, 0);
        for (JdbcWriter writer : List.of(
                Jdbc.insert(source, "products").atomic(),
                Jdbc.upsert(source, "products", "sku").atomic())) {
            assertThatThrownBy(() -> DataflowBuilder.from(feed(30))
                            .batchSize(5)
                            .minItems(31)
                            .writer(writer)
                            .run())
                    .hasMessageContaining("31");
            assertThatThrownBy(() -> DataflowBuilder.from(feed(30, "a,9999", "b,9999"))
                            .batchSize(5)
                            .maxRejections(1)
                            .writer(writer)
                            .run())
                    .hasMessageContaining("More than 1 items");
            assertThat(db.count("products")).isZero();
            assertThat(workTables()).isEmpty();

            Result result = write(feed(30, "a,9999"), writer);
            assertThat(result.counts()).isEqualTo(new Counts(31, 0, 30, 0, 1));
            assertThat(write(rows("sku,price", "x,1", "y,2"), writer).rows()).isEqualTo(new RowCounts(2, 0, 0, 0));
            assertThat(db.count("products")).isEqualTo(32);
            db.execute("DELETE FROM products");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAtomicLoadMayCreateItsTable(Engine engine) {
        open(engine);
        write(feed(2), Jdbc.upsert(source, "made", "sku").creatingTable().atomic());
        assertThat(Flows.read(Jdbc.read(source, "made"))).hasSize(2);
    }

    @Test
    void noOtherWriterPublishesFirst() {
        openShop(Engine.H2, 0);
        assertThatThrownBy(() -> DataflowBuilder.from(feed(1))
                        .writer(sync())
                        .writer(row -> {})
                        .run())
                .hasMessageContaining("would publish rows before");
    }
}
