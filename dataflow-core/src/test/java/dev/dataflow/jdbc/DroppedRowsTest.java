package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Counts;
import dev.dataflow.Result;
import dev.dataflow.Row;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A row that the table drops without an error counts as filtered. */
class DroppedRowsTest extends OnEngines {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v INT CHECK (v < 99))";
    private static final String SKIP = "IF NEW.v < 0 THEN RETURN NULL; END IF; RETURN NEW;";

    private static void assertCounts(Result result, int written, int filtered, int rejected) {
        assertThat(List.of(result.written(), result.filtered(), result.rejected()))
                .containsExactly((long) written, (long) filtered, (long) rejected);
        assertThat(result.notices().stream().anyMatch(notice -> notice.contains("count as filtered")))
                .isEqualTo(filtered > 0);
    }

    /** Of every ten rows, one is dropped, and one in the whole is refused. */
    private void assertEveryModeCounts() {
        for (int size : List.of(20, 200)) {
            db.execute("DELETE FROM t");
            int dropped = size / 10;
            List<Row> rows = rows("id,v", size, i -> i + "," + (i % 10 == 0 ? -1 : i == 7 ? 99 : 1));
            assertCounts(write(rows, Jdbc.insert(source, "t")), size - dropped - 1, dropped, 1);
            assertCounts(write(rows, Jdbc.upsert(source, "t")), size - dropped - 1, dropped, 1);
            assertCounts(write(rows, Jdbc.insertIgnore(source, "t")), size - dropped - 1, dropped, 1);
            assertThat(db.count("t")).isEqualTo(size - dropped - 1);
            // Row 1 is changed, dropped and changed again; row 2 is changed; the rest are new or as they were.
            List<Row> changes =
                    rows("id,v", size, i -> i <= 3 ? "1," + List.of(2, -1, 3).get(i - 1) : i == 4 ? "2,5" : i + ",1");
            assertCounts(write(changes, Jdbc.upsert(source, "t")), size - 1, 1, 0);
            assertThat(lines("SELECT v FROM t ORDER BY id")).hasSize(size).startsWith("3", "5", "1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_15", "POSTGRES_18"})
    void byATrigger(Engine engine) {
        open(engine, TABLE, trigger("BEFORE INSERT OR UPDATE", "t", SKIP));
        assertEveryModeCounts();
    }

    @Test
    void byAPartitionsTrigger() {
        open(
                Engine.POSTGRES_15,
                TABLE + " PARTITION BY RANGE (id)",
                "CREATE TABLE p PARTITION OF t DEFAULT",
                trigger("BEFORE INSERT OR UPDATE", "p", SKIP));
        assertEveryModeCounts();
    }

    @Test
    void byARule() {
        open(
                Engine.POSTGRES_15,
                TABLE,
                "CREATE RULE i AS ON INSERT TO t WHERE NEW.v < 0 DO INSTEAD NOTHING",
                "CREATE RULE u AS ON UPDATE TO t WHERE NEW.v < 0 DO INSTEAD NOTHING");
        assertEveryModeCounts();
    }

    @Test
    void bySqlitesRaiseIgnore() {
        open(
                Engine.SQLITE,
                TABLE,
                "CREATE TRIGGER i BEFORE INSERT ON T WHEN NEW.v < 0 BEGIN SELECT RAISE(IGNORE); END");
        assertEveryModeCounts();
    }

    @Test
    void aConflictClauseMayDropItsRowButDeletesNoOther() {
        open(
                Engine.SQLITE,
                "CREATE TABLE skips (id INT PRIMARY KEY, v INT UNIQUE ON CONFLICT IGNORE)",
                "CREATE TABLE ousts (id INT PRIMARY KEY, v INT UNIQUE ON CONFLICT REPLACE)");
        List<Row> rows = rows("id,v", "1,1", "2,1", "3,3");
        assertCounts(write(rows, Jdbc.insert(source, "skips")), 2, 1, 0);
        assertCounts(write(rows, Jdbc.upsert(source, "skips")), 2, 1, 0);
        assertCounts(write(rows, Jdbc.replace(source, "skips")), 2, 1, 0);
        assertCounts(write(rows, Jdbc.insert(source, "ousts")), 2, 0, 1);
        assertCounts(write(rows, Jdbc.upsert(source, "ousts")), 2, 0, 1);
        assertThat(lines("SELECT * FROM ousts ORDER BY id")).containsExactly("1,1", "3,3");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 200})
    void aRowThatATriggerOnlyTidiesIsWritten(int size) {
        open(Engine.POSTGRES_15, TABLE, trigger("BEFORE INSERT OR UPDATE", "t", "NEW.v = abs(NEW.v); RETURN NEW;"));
        List<Row> rows = rows("id,v", size, i -> i + ",-1");
        write(rows, Jdbc.upsert(source, "t"));
        List<String> places = lines("SELECT ctid FROM t ORDER BY id");
        assertCounts(write(rows, Jdbc.upsert(source, "t")), size, 0, 0);
        assertThat(lines("SELECT ctid FROM t ORDER BY id")).isEqualTo(places);
    }

    @Test
    void aRowThatIsSentToAnInheritingTableIsWritten() {
        open(
                Engine.POSTGRES_15,
                TABLE,
                "CREATE TABLE below () INHERITS (t)",
                trigger(
                        "BEFORE INSERT",
                        "t",
                        "IF NEW.v > 0 THEN INSERT INTO below VALUES (NEW.*); END IF; RETURN NULL;"));
        assertCounts(write(rows("id,v", "1,1", "2,1"), Jdbc.insert(source, "t")), 2, 0, 0);
        assertCounts(write(rows("id,v", "3,1", "4,-1"), Jdbc.insert(source, "t")), 1, 1, 0);
        assertThat(db.count("t")).isEqualTo(3);
    }

    @Test
    void aTriggerAddedDuringTheRunCounts() {
        open(Engine.POSTGRES_15, TABLE);
        assertCounts(
                writeInterrupted(
                        rows("id,v", 300, i -> i + (i > 290 ? ",-1" : ",1")),
                        Jdbc.insert(source, "t"),
                        150,
                        trigger("BEFORE INSERT", "t", SKIP)),
                290,
                10,
                0);
    }

    @Test
    void aReplaceReportsThemAndGuardsWhatIsLeft() {
        open(Engine.POSTGRES_15, TABLE, trigger("BEFORE INSERT", "t", SKIP));
        Result result = write(rows("id,v", "1,1", "2,-1"), Jdbc.replace(source, "t"));
        assertThat(result.counts()).isEqualTo(new Counts(2, 0, 1, 1, 0));
        assertThat(result.notices()).singleElement().asString().contains("dropped rows");
        assertThatThrownBy(() -> write(rows("id,v", "2,-1"), Jdbc.replace(source, "t")))
                .hasMessageContaining("no row to put");
        assertThat(lines("SELECT * FROM t")).containsExactly("1,1");
    }
}
