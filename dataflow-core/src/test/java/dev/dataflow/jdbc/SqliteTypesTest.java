package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Row;
import dev.dataflow.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqliteTypesTest extends TypesContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.SQLITE;
    }

    @Override
    TestDatabase create() {
        TestDatabase database = super.create();
        database.execute("PRAGMA journal_mode = WAL");
        return database;
    }

    /** Its five affinities. */
    @Override
    List<String> builtInTypes() {
        return List.of("INTEGER", "TEXT", "BLOB", "REAL", "NUMERIC");
    }

    @Override
    String shown(Form form) {
        return "quote(%s)".formatted(form.column());
    }

    @Override
    String samples() {
        return """
                INTEGER | -9223372036854775808 ; 7 | 1.5 ; 9223372036854775808
                TEXT | 007 ; 1.10
                TEXT COLLATE NOCASE | a ; B ; A
                VARCHAR(3) | äöü | abcd
                BLOB | \\x00ff => X'00ff' ; \\x => X'' | !
                REAL | 0.30000000000000004 ; 1.234 ; Infinity => 9e999 | NaN ; 9007199254740993
                NUMERIC | 9007199254740993 ; 0.1 | 0.12345678901234567891
                DECIMAL(5,2) | 1.5 | 1.239 ; 1000
                BOOLEAN | yes => 1 ; 2 | maybe
                DATE | 2024-02-29 | 2023-02-29
                TIME(2) | 10:00:00 ; PT8H15M => '08:15:00' | 10:00:00.129 ; PT25H
                DATETIME | 2024-03-10 02:30:00 | 2024-01-01 10:00+02
                TIMESTAMPTZ | 2024-01-01T10:00+02:00 => '2024-01-01 08:00:00'
                UUID | 00000000-0000-0001-8000-000000000002 | x
                JSON | {"a":  1} ; 12 | 1.10
                STRING | a ; 10 ; 9.5 | 007 ; 1e3
                """;
    }

    @Test
    void resumesByAColumnOfMixedTypes() throws SQLException {
        String table = table("id INT, v");
        db.execute(
                "INSERT INTO %s VALUES (1, 10), (2, '10'), (3, 9.5), (4, X'10'), (5, '9'), (6, ''), (7, 9007199254740993)"
                        .formatted(table));

        for (int rows = 1; rows < 7; rows++) {
            assertThat(Flows.resumed(
                            Jdbc.query(source, "SELECT * FROM " + table).orderedBy("v"), rows, source, newName()))
                    .containsExactly(1, 2, 3, 4, 5, 6, 7);
        }
    }

    @Test
    void whateverABlobColumnHoldsKeepsItsBytesAndItsPlace() throws SQLException {
        String table = table("id INT, v BLOB PRIMARY KEY");
        String copy = table("id INT, v BLOB");
        db.execute("INSERT INTO %s VALUES (1, 'abcd'), (2, 'zü!'), (3, X'00'), (4, 1234), (5, X'')".formatted(table));

        for (JdbcReader<Row> reader : List.of(
                Jdbc.read(source, table),
                Jdbc.query(source, "SELECT * FROM " + table).orderedBy("v"))) {
            db.execute("DELETE FROM " + copy);
            Flows.write(Flows.read(reader), Jdbc.insert(source, copy));

            assertThat(Flows.lines(db, "SELECT quote(v) FROM %s ORDER BY id".formatted(copy)))
                    .containsExactly("X'61626364'", "X'7AC3BC21'", "X'00'", "X'31323334'", "X''");
            for (int rows = 1; rows < 5; rows++) {
                assertThat(Flows.resumed(reader, rows, source, newName())).containsExactly(1, 2, 3, 4, 5);
            }
        }
    }
}
