package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.read;
import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.testing.RecordingJournal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reading must do alike on every database, beside what writing must. */
abstract class ReaderContract extends WriterContract {

    @Test
    void readsATableInTheOrderOfItsKey() {
        String table = table(PRODUCTS);
        db.execute("INSERT INTO %s VALUES (2, 'b', NULL), (1, 'a', 5)".formatted(table));
        assertThat(read(Jdbc.read(source, table, Product.class)))
                .containsExactly(new Product(1, "a", 5), new Product(2, "b", null));
        assertThat(read(Jdbc.read(source, table, Product.class).where("name = ? OR stock > ?", "b", 9)))
                .containsExactly(new Product(2, "b", null));
    }

    @Test
    void readsATimeThatTheJvmsZoneSkips() {
        record Seen(LocalDateTime seen) {}
        String table = table("seen " + timestamp(0));
        db.execute("INSERT INTO %s VALUES (%s)".formatted(table, skippedTime()));
        assertThat(read(Jdbc.read(source, table, Seen.class)))
                .containsExactly(new Seen(LocalDateTime.of(2024, 3, 10, 2, 30)));
    }

    @Test
    void bindsAQuerysParameters() {
        String table = table("id INT, name VARCHAR(20), sold DATE");
        db.execute("INSERT INTO %s VALUES (1, 'x'' OR 1=1', '2024-01-02'), (2, 'y', '2024-01-02')".formatted(table));
        String sql = "SELECT id + 1 AS later FROM %s WHERE name = ? AND sold > ?;".formatted(table);
        assertThat(read(Jdbc.query(source, sql, "x' OR 1=1", LocalDate.of(2024, 1, 1))))
                .singleElement()
                .asString()
                .isEqualToIgnoringCase("{later=2}");
        assertThat(read(Jdbc.query(source, "SELECT id FROM %s ORDER BY id DESC -- newest first".formatted(table))))
                .map(row -> row.get(0).toString())
                .containsExactly("2", "1");
    }

    @Test
    void resumesAfterAFailureAtAnyRowEvenInsideATie() {
        String from = table("id INT PRIMARY KEY, name VARCHAR(9) NOT NULL, seen %s NOT NULL".formatted(timestamp(3)));
        List<String> names = List.of("a b", "ü", "ü", "ü", "z");
        write(
                rows("id,name,seen", 5, i -> "%d,%s,2024-03-10 02:30:00.25".formatted(i, names.get(5 - i))),
                Jdbc.insert(source, from));
        for (int failing = 1; failing <= 5; failing++) {
            String to = table("id INT, name VARCHAR(9)");
            RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal(source));
            IntFunction<Result> run =
                    id -> DataflowBuilder.from(Jdbc.read(source, from).orderedBy("seen", "name"))
                            .step(row -> failAt(id, row))
                            .batchSize(1)
                            .writer(Jdbc.insert(source, to))
                            .build()
                            .run(options);
            int id = failing;
            assertThatThrownBy(() -> run.apply(id)).hasMessageContaining("broke");
            assertThat(run.apply(0).written()).isEqualTo(5);
            assertThat(content(to)).containsExactly("1,z", "2,ü", "3,ü", "4,ü", "5,a b");
        }
    }

    @Test
    void aQueryWhoseKeyTiesFailsAndDoesSoAgainWhenResumed() {
        String from = table("amount INT");
        String to = table("amount INT");
        db.execute("INSERT INTO %s VALUES (10), (20), (20), (30)".formatted(from));
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal(source));
        Function<String, Result> run =
                sql -> DataflowBuilder.from(Jdbc.query(source, sql).orderedBy("amount"))
                        .batchSize(2)
                        .writer(Jdbc.insert(source, to))
                        .build()
                        .run(options);

        assertThatThrownBy(() -> run.apply("SELECT * FROM " + from)).hasMessageContaining("Two rows have '20'");
        assertThatThrownBy(() -> run.apply("SELECT * FROM " + from)).hasMessageContaining("Two rows have '20'");
        assertThatThrownBy(() -> run.apply("SELECT amount FROM " + from))
                .hasMessageContaining("changed since the checkpoint");
        assertThat(content(to)).containsExactly("10", "20");
    }

    /** A type of text in which 'a' and 'A' are equal. */
    abstract String caseBlindText();

    /** Another spelling that a column of that type finds equal to 'a'. */
    String equalToA() {
        return "A";
    }

    @Test
    void keysThatOnlyTheDatabaseFindsEqualAreNotReadTwice() {
        String table = table("id INT, name " + caseBlindText());
        db.execute("INSERT INTO %s VALUES (1, 'a'), (2, '%s'), (3, 'b')".formatted(table, equalToA()));
        Reader<Row> reader = Jdbc.query(source, "SELECT * FROM " + table).orderedBy("name");

        assertThatThrownBy(() -> Flows.resumed(reader, 2, source, newName())).hasMessageContaining("Two rows have");
    }

    @Test
    void leavesAConnectionFitForUseWhenStoppedEarly() throws SQLException {
        String table = table("id INT PRIMARY KEY, name VARCHAR(500)");
        write(rows("id,name", 200, i -> i + "," + "x".repeat(500)), Jdbc.insert(source, table));
        try (Connection connection = source.getConnection()) {
            DataSource pool = Flows.dataSource(() -> Flows.answering(Connection.class, connection, "close", null));
            String large = "SELECT a.name FROM %1$s a, %1$s b".formatted(table);
            for (Reader<Row> reader :
                    List.of(Jdbc.query(pool, large), Jdbc.query(pool, large + " WHERE a.id > ?", 0))) {
                assertThat(DataflowBuilder.from(reader)
                                .writer(row -> {})
                                .build()
                                .run(RunOptions.defaults().withLimit(3))
                                .written())
                        .isEqualTo(3);
                assertThat(connection.getAutoCommit()).isTrue();
                assertThat(Statements.count(connection, table)).isEqualTo(200);
            }
        }
    }

    /** Columns of awkward types after an id, then rows for them as SQL. */
    abstract List<String> awkward();

    @Test
    void aTableComesBackEqualThroughCsv(@TempDir Path folder) {
        String columns = "id INT PRIMARY KEY, note VARCHAR(40), " + awkward().get(0);
        String original = table(columns);
        String copy = table(columns);
        List<String> notes = Arrays.asList(
                "", null, " padded ", "a,\"b\"\r\nc", "=1+1", "'=x", "\\N", "NULL", "007", "\t\\.", "😀ß");
        List<String> rows = awkward().subList(1, awkward().size());
        db.execute(IntStream.range(0, 120)
                .mapToObj(id -> "(%d, NULL, %s)".formatted(id, rows.get(id % rows.size())))
                .collect(joining(", ", "INSERT INTO " + original + " VALUES ", "")));
        write(
                IntStream.range(0, notes.size())
                        .mapToObj(id -> Header.of("id", "note").row(id, notes.get(id)))
                        .toList(),
                Jdbc.upsert(source, original));
        Path file = folder.resolve("table.csv");

        DataflowBuilder.from(Jdbc.read(source, original))
                .writer(Csv.write(file))
                .run();
        assertThat(DataflowBuilder.from(Csv.read(file))
                        .writer(Jdbc.insert(source, copy))
                        .run()
                        .rejections())
                .isEmpty();

        assertThat(db.query("SELECT * FROM %s ORDER BY id".formatted(copy)))
                .isEqualTo(db.query("SELECT * FROM %s ORDER BY id".formatted(original)));
        assertThat(read(Jdbc.read(source, copy))).isEqualTo(read(Jdbc.read(source, original)));
        assertThat(read(Jdbc.read(source, copy)).subList(0, notes.size()))
                .map(row -> row.get(1))
                .isEqualTo(notes);
    }

    @Test
    void saysWhyItCannotRead() {
        assertThatThrownBy(() -> read(Jdbc.read(source, "nowhere")))
                .hasMessageStartingWith("The table 'nowhere' does not exist.");
        assertThatThrownBy(() -> read(Jdbc.query(source, "SELECT * FROM nowhere")))
                .hasMessageMatching("(?i)The query could not be read: .*nowhere.*");
        assertThatThrownBy(() -> read(Jdbc.query(source, "SELECT id AS a, id AS a FROM " + table("id INT"))))
                .hasMessageContaining("two columns named");
    }
}
