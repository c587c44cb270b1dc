package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that is exported to a workbook, or to JSON, and imported again is the same table. */
class TableRoundTripTest {
    @TempDir
    Path folder;

    @Test
    void onPostgres() throws Exception {
        assertSurvives(Kind.POSTGRES, """
                id int, t text, big bigint, n numeric(40,20), d float8, r real, b boolean, day date, at timestamp,
                zoned timestamptz, clock time, u uuid, j jsonb, list text[], bin bytea, span interval""", """
                (1, '=1+1', 9223372036854775807, 12345678901234567890.12345678901234567891, 0.30000000000000004, 0.1, true,
                 '1899-12-31', '2024-03-31 02:30:00.000001', '2024-10-27 02:30:00+02', '23:59:59.999999',
                 '00000000-0000-0000-0000-000000000001', '{"a": [1, "x"]}', '{"a|b", NULL, ""}', '\\x00ff', '1 mon 2 days'),
                (2, E' a\\r\\n\\tb_x000D_\\x01 ', -5, 19.9, 'NaN', '-Infinity', false, '1900-02-28', '9999-12-31 23:59:59.999',
                 '0001-01-01 00:00:00+00', '00:00', NULL, '"text"', '{}', '', '-1 second'),
                (3, '', 999999999999999, 0, 1e308, 1e-45, NULL, '2024-02-29', '1900-03-01', NULL, '12:00:00.5', NULL, 'null',
                 '{007}', NULL, NULL),
                (4, '007', 0, -0.00000000000000000001, 5e-324, 16777216, NULL, 'infinity', '-infinity', NULL, NULL, NULL,
                 '1.10', '{a,b}', NULL, NULL),
                (5, '''😀', NULL, NULL, 1e22, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
    }

    @Test
    void onMariaDb() throws Exception {
        assertSurvives(Kind.MARIADB, """
                id int, t text CHARACTER SET utf8mb4, big bigint unsigned, n decimal(40,20), d double, b boolean, day date,
                at datetime(6), clock time(6), e enum('1','b'), bin varbinary(9), y year""", """
                (1, '=1+1', 18446744073709551615, 12345678901234567890.12345678901234567891, 0.30000000000000004, true,
                 '1000-01-01', '2024-03-31 02:30:00.000001', '23:59:59.999999', '1', x'00ff', 2024),
                (2, ' a\\r\\n\\0_x000D_ ', 0, 19.9, 1e308, false, '1900-02-28', '9999-12-31 23:59:59.999', '-838:59:59', 'b', '',
                 NULL),
                (3, '', NULL, 0, -1.5, NULL, '2024-02-29', '1900-03-01', '00:00', NULL, NULL, NULL),
                (4, '007😀', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
    }

    @Test
    void onSqlite() throws Exception {
        assertSurvives(
                Kind.SQLITE,
                "id INTEGER, t TEXT, big INTEGER, n NUMERIC, d REAL, b BOOLEAN, day DATE, at TIMESTAMP, bin BLOB",
                """
                (1, '=1+1', 9223372036854775807, 19.9, 0.30000000000000004, 1, '1899-12-31', '2024-03-31 02:30:00.000001',
                 x'41ff'),
                (2, ' a' || char(13, 10, 1) || '_x000D_ ', -5, 7, 1e308, 0, '2024-02-29', '2024-02-29 01:02:03', x''),
                (3, '', NULL, NULL, 2.0, NULL, NULL, NULL, NULL),
                (4, '007😀', NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
    }

    @Test
    void computedNumbersAndElapsedTimesFitTheirColumns() throws Exception {
        Path file = Workbooks.write(
                folder.resolve("in.xlsx"),
                "",
                Stream.of(),
                Stream.of("<row><c><f>1.1*3</f><v>3.3000000000000003</v></c><c s='4'><v>0.34375</v></c></row>"));
        try (TestDatabase database = TestDatabase.create(Kind.MARIADB)) {
            database.execute("CREATE TABLE work (price decimal(10,2), took time)");

            DataflowBuilder.from(Xlsx.read(file, ReadOptions.defaults().withHeaders("price", "took")))
                    .writer(Jdbc.insert(database, "work"))
                    .run();

            assertThat(database.query("SELECT * FROM work")).containsExactly(List.of("3.30", "08:15:00"));
        }
    }

    private void assertSurvives(Kind kind, String columns, String rows) throws Exception {
        try (TestDatabase database = TestDatabase.create(kind)) {
            database.execute(
                    "CREATE TABLE original (" + columns + ")",
                    "CREATE TABLE again (" + columns + ")",
                    "INSERT INTO original VALUES " + rows);
            for (String name : List.of("table.xlsx", "table.json")) {
                Path file = folder.resolve(name);
                database.execute("DELETE FROM again");
                Result out = DataflowBuilder.from(Jdbc.read(database, "original"))
                        .writer(Formats.write(file))
                        .run();
                Result in = DataflowBuilder.from(Formats.read(file))
                        .writer(Jdbc.insert(database, "again"))
                        .run();
                assertThat(out.rejections()).as(name).isEmpty();
                assertThat(in.rejections()).as(name).isEmpty();
                assertThat(database.query("SELECT * FROM again ORDER BY id"))
                        .as(name)
                        .isEqualTo(database.query("SELECT * FROM original ORDER BY id"));
                assertThat(database.query(
                                "SELECT id FROM original JOIN again USING (id) WHERE original.bin <> again.bin"))
                        .isEmpty();
            }
        }
    }
}
