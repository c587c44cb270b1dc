package dev.dataflow.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.internal.Statements;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Walks a database's column types. What is stored equals what was given, or the row is rejected, on every path; what is
 * read can be written back the same; and reading resumes by the type, or is refused.
 */
abstract class TypesContract extends DatabaseContract {
    /** Enough for the bulk path. */
    private static final int BULK_ROWS = 100;

    private static final int COLUMNS_PER_SYNC = 100;

    private TestPool pool;

    /**
     * One line of {@link #samples}.
     *
     * @param kept texts that the type holds; after " => " the SQL for what must be stored, if that is not the text
     * @param rejected texts that it does not hold
     */
    record Sample(String type, List<String> kept, List<String> rejected) {
        static Sample parse(String line) {
            List<String> parts = Arrays.asList((line + " |  | ").split(" \\| ", -1));
            return new Sample(parts.get(0).strip(), values(parts.get(1)), values(parts.get(2)));
        }

        private static List<String> values(String list) {
            return list.isBlank() ? List.of() : List.of(list.strip().split(" ; "));
        }
    }

    /** A column that holds a type in some way, with the text and the SQL that it has for one value. */
    record Form(String column, String type, UnaryOperator<String> text, UnaryOperator<String> sql) {}

    /** Lines of "type | kept ; kept | rejected ; rejected". A type that keeps nothing must be refused by name. */
    abstract String samples();

    /** The names of the built-in types, as a sample's type begins. */
    List<String> builtInTypes() {
        try (Connection connection = db.getConnection()) {
            return Statements.all(
                    connection.getMetaData().getTypeInfo(),
                    row -> row.getString(1).replace("ARRAY", "INTEGER ARRAY").replace(" ()", ""));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    List<Form> forms(String type) {
        return List.of(new Form("v", type, text -> text, sql -> sql));
    }

    /** An expression that shows all of a value. */
    String shown(Form form) {
        return form.column();
    }

    String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Further columns to select, which make a query take another path. */
    List<String> companions() {
        return List.of("");
    }

    /** Whether the database can order by the type, and compare it with its text. */
    boolean sorts(String type) {
        return true;
    }

    @Override
    DataSource connect() {
        pool = new TestPool(db);
        return pool.dataSource();
    }

    @AfterAll
    void closePool() throws SQLException {
        if (pool != null) {
            pool.close();
        }
    }

    @Test
    void hasASampleOfEveryBuiltInType() {
        List<String> sampled = samples()
                .lines()
                .map(line -> Sample.parse(line)
                        .type()
                        .replace("\"", "")
                        .replaceAll("\\(.*?\\)", "")
                        .toLowerCase(Locale.ROOT))
                .toList();

        assertThat(sampled)
                .containsAll(builtInTypes().stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .toList());
    }

    @TestFactory
    Stream<DynamicTest> eachType(@TempDir Path folder) {
        return samples()
                .lines()
                .map(Sample::parse)
                .map(sample -> DynamicTest.dynamicTest(sample.type(), () -> {
                    if (sample.kept().isEmpty()) {
                        String table = create(List.of(new Form("v", sample.type(), text -> text, sql -> sql)));
                        assertThatThrownBy(() -> Flows.write(Flows.rows("id,v", "1,1"), Jdbc.insert(source, table)))
                                .hasMessageContaining("which Dataflow cannot write")
                                .message()
                                .containsIgnoringCase(sample.type().replaceFirst("[ (].*", ""));
                    } else {
                        List<Form> forms = forms(sample.type());
                        String expected = checkWriting(sample, forms);
                        checkReading(sample, forms, expected, folder.resolve(expected + ".csv"));
                        checkResuming(sample, expected);
                    }
                }));
    }

    /** One table has all the types, since each sync creates tables of its own. */
    @Test
    void aSyncComparesAndItsUndoRestoresEveryType() throws SQLException {
        Map<Form, List<String>> kept = new LinkedHashMap<>();
        samples()
                .lines()
                .map(Sample::parse)
                .filter(sample -> !sample.kept().isEmpty())
                .forEach(sample -> {
                    for (Form form : forms(sample.type())) {
                        kept.put(
                                new Form(form.column() + kept.size(), form.type(), form.text(), form.sql()),
                                sample.kept());
                    }
                });
        List<Form> all = List.copyOf(kept.keySet());
        for (int from = 0; from < all.size(); from += COLUMNS_PER_SYNC) {
            checkSyncing(all.subList(from, Math.min(all.size(), from + COLUMNS_PER_SYNC)), kept);
        }
    }

    private void checkSyncing(List<Form> forms, Map<Form, List<String>> kept) throws SQLException {
        Header header = Header.of(
                Stream.concat(Stream.of("id"), forms.stream().map(Form::column)).toArray(String[]::new));
        List<Row> rows = new ArrayList<>();
        List<Row> empty = new ArrayList<>();
        for (int id = 1; id <= 4; id++) {
            Row row = header.row(new Object[header.size()]).with("id", id);
            empty.add(row);
            for (Form form : forms) {
                List<String> texts = kept.get(form);
                row = row.with(
                        form.column(),
                        form.text().apply(texts.get(id % texts.size()).split(" => ", -1)[0]));
            }
            rows.add(row);
        }
        String expected = create(forms);
        String target = create(forms);
        Flows.write(rows, Jdbc.insert(source, expected));
        JdbcWriter sync = Jdbc.sync(source, target, "id");

        assertThat(Flows.write(rows, sync).rows()).isEqualTo(new RowCounts(4, 0, 0, 0));
        assertSame(target, expected, forms, "synced");
        assertThat(new FakeJob(rows, sync).runDry().rows()).isEqualTo(new RowCounts(0, 0, 4, 0));
        FakeJob wrong = new FakeJob(empty.subList(0, 2), sync);
        assertThat(wrong.run().rows()).isEqualTo(new RowCounts(0, 2, 0, 2));
        assertThat(wrong.undo().run().rejections()).isEmpty();
        assertSame(target, expected, forms, "undone");
    }

    /** Gives a table that the database itself has filled with the kept values. */
    private String checkWriting(Sample sample, List<Form> forms) throws SQLException {
        String expected = create(forms);
        Header header = Header.of(
                Stream.concat(Stream.of("id"), forms.stream().map(Form::column)).toArray(String[]::new));
        Row empty = header.row(new Object[header.size()]);
        List<Row> rows = new ArrayList<>();
        for (String kept : sample.kept()) {
            String[] parts = kept.split(" => ", -1);
            String sql = parts.length > 1 ? parts[1] : literal(kept);
            Row row = empty.with("id", rows.size() + 1);
            for (Form form : forms) {
                row = row.with(form.column(), form.text().apply(parts[0]));
            }
            rows.add(row);
            execute("INSERT INTO %s VALUES (%d, %s)"
                    .formatted(
                            expected,
                            rows.size(),
                            forms.stream().map(form -> form.sql().apply(sql)).collect(joining(", "))));
        }
        List<Long> rejected = new ArrayList<>();
        for (String text : sample.rejected()) {
            for (Form form : forms) {
                rejected.add(rows.size() + 1L);
                rows.add(empty.with("id", rows.size() + 1)
                        .with(form.column(), form.text().apply(text)));
            }
        }

        String target = create(forms);
        Result byStatements = DataflowBuilder.from(rows)
                .batchSize(20)
                .writer(Jdbc.upsert(source, target))
                .run();
        assertThat(Flows.rejected(byStatements))
                .as("%s by statements: %s", sample.type(), byStatements.rejections())
                .isEqualTo(rejected);
        assertThat(Flows.write(rows, Jdbc.upsert(source, target)).rows())
                .as(sample.type() + " again")
                .isEqualTo(new RowCounts(0, 0, sample.kept().size(), 0));
        assertMovedIsSame(target, expected, forms, sample.type() + " by statements");

        while (rows.size() < BULK_ROWS) {
            rows.add(empty.with("id", -rows.size()));
        }
        Result inBulk = Flows.write(rows, Jdbc.insert(source, target));
        assertThat(Flows.rejected(inBulk))
                .as("%s in bulk: %s", sample.type(), inBulk.rejections())
                .isEqualTo(rejected);
        assertMovedIsSame(target, expected, forms, sample.type() + " in bulk");
        return expected;
    }

    private void checkReading(Sample sample, List<Form> forms, String expected, Path file) throws SQLException {
        String target = create(forms);
        List<Row> ofTable = Flows.read(Jdbc.read(source, expected));
        assertThat(Flows.write(ofTable, Jdbc.insert(source, target)).rejections())
                .as(sample.type())
                .isEmpty();
        assertMovedIsSame(target, expected, forms, sample.type() + " copied");

        for (String companion : companions()) {
            String query = "SELECT t.*%s FROM %s t ORDER BY id".formatted(companion, expected);
            DataflowBuilder.from(Jdbc.query(source, query))
                    .writer(Csv.write(file))
                    .run();
            Result result = DataflowBuilder.from(Csv.read(file))
                    .writer(Jdbc.insert(source, target))
                    .run();
            assertThat(result.rejections()).as(sample.type() + companion).isEmpty();
            assertMovedIsSame(target, expected, forms, sample.type() + companion + " queried, through CSV");
        }
    }

    private void checkResuming(Sample sample, String table) throws SQLException {
        int size = sample.kept().size();
        execute("INSERT INTO %1$s (id, v) SELECT id + %2$d, v FROM %1$s".formatted(table, size));
        JdbcReader<Row> reader =
                Jdbc.query(source, "SELECT id, v FROM " + table).orderedBy("v", "id");
        if (!sorts(sample.type())) {
            assertThatThrownBy(() -> Flows.resumed(reader, 1, source, newName()), sample.type())
                    .message()
                    .containsAnyOf("could not be read", "cannot resume by");
            return;
        }
        for (int rows = 1; rows < 2 * size; rows += 2) {
            assertThat(Flows.resumed(reader, rows, source, newName()))
                    .as("%s resumed after %d", sample.type(), rows)
                    .isEqualTo(IntStream.rangeClosed(1, 2 * size).boxed().toList());
        }
    }

    private String create(List<Form> forms) throws SQLException {
        String name = newName();
        execute("CREATE TABLE %s (id INT PRIMARY KEY, %s)"
                .formatted(
                        name,
                        forms.stream()
                                .map(form -> form.column() + " " + form.type())
                                .collect(joining(", "))));
        return name;
    }

    /** Compares the tables, and empties the first. */
    private void assertMovedIsSame(String target, String expected, List<Form> forms, String how) throws SQLException {
        assertSame(target, expected, forms, how);
        execute("DELETE FROM " + target);
    }

    private void assertSame(String target, String expected, List<Form> forms, String how) throws SQLException {
        try (Connection connection = source.getConnection()) {
            for (Form form : forms) {
                String select = "SELECT " + shown(form).replace("%", "%%") + " FROM %s WHERE id > 0 ORDER BY id";
                assertThat(Statements.texts(connection, select.formatted(target)))
                        .as("%s, column %s %s", how, form.column(), form.type())
                        .isEqualTo(Statements.texts(connection, select.formatted(expected)));
            }
        }
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = source.getConnection()) {
            Statements.execute(connection, sql);
        }
    }
}
