package dev.dataflow.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** What the database tests share. */
final class Flows {
    private Flows() {}

    /** Rows of text from lines with commas; the first is the header, and an empty field is null. */
    static List<Row> rows(String... lines) {
        Header header = Header.of(lines[0].split(","));
        return Arrays.stream(lines)
                .skip(1)
                .map(line -> header.row(Arrays.stream(line.split(",", -1))
                        .map(field -> field.isEmpty() ? null : field)
                        .toArray()))
                .toList();
    }

    static List<Row> rows(String header, int count, IntFunction<String> line) {
        return rows(
                Stream.concat(Stream.of(header), IntStream.rangeClosed(1, count).mapToObj(line))
                        .toArray(String[]::new));
    }

    static <T> Result write(List<T> items, Writer<? super T> writer) {
        return DataflowBuilder.from(items).writer(writer).run();
    }

    static <T> List<T> read(Reader<T> reader) {
        List<T> items = new ArrayList<>();
        DataflowBuilder.from(reader).writer(items::add).run();
        return items;
    }

    static List<Long> rejected(Result result) {
        return result.rejections().stream().map(Rejection::position).toList();
    }

    /** The rows of a query, as lines with commas. */
    static List<String> lines(TestDatabase database, String sql) {
        return database.query(sql).stream()
                .map(row ->
                        row.stream().map(value -> Objects.toString(value, "")).collect(joining(",")))
                .toList();
    }

    /** Gives a connection. */
    interface Connector {
        Connection connect() throws SQLException;
    }

    @SuppressWarnings("ReferenceEquality")
    static DataSource dataSource(Connector connector) {
        return proxy(DataSource.class, (self, method, arguments) -> switch (method.getName()) {
            case "hashCode" -> System.identityHashCode(self);
            case "equals" -> self == arguments[0];
            default -> connector.connect();
        });
    }

    static DataSource at(String url) {
        return dataSource(() -> DriverManager.getConnection(url));
    }

    /** A database on MySQL that holds any character, which not every build's default does. */
    static TestDatabase mySql() {
        TestDatabase database = TestDatabase.create(TestDatabase.Server.MYSQL);
        database.execute("ALTER DATABASE CHARACTER SET utf8mb4");
        return database;
    }

    /** Gives this connection each time, and keeps it open. */
    static DataSource only(Connection connection) {
        return dataSource(() -> answering(Connection.class, connection, "close", null));
    }

    /**
     * Copies the rows' first column into a new table, with a failure after so many and a second run that resumes.
     *
     * @return the numbers in that table
     */
    static List<Integer> resumed(Reader<Row> reader, int rows, DataSource target, String table) throws SQLException {
        try (Connection connection = target.getConnection()) {
            Statements.execute(connection, "CREATE TABLE %s (id INT)".formatted(table));
        }
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal(target));
        int[] seen = {0};
        Runnable run = () -> DataflowBuilder.from(reader)
                .step(row -> {
                    if (seen[0]++ == rows) {
                        throw new DataflowException("It broke.");
                    }
                    return Map.of("id", row.get(0));
                })
                .batchSize(rows)
                .writer(Jdbc.insert(target, table))
                .build()
                .run(options);
        assertThatThrownBy(run::run).hasMessageContaining("It broke.");
        run.run();
        try (Connection connection = target.getConnection()) {
            return Statements.query(connection, "SELECT id FROM %s ORDER BY id".formatted(table), row -> row.getInt(1));
        }
    }

    /** The object with another answer for one method. */
    static <T> T answering(Class<T> type, T real, String name, Object answer) {
        return proxy(type, (self, method, arguments) -> {
            try {
                return method.getName().equals(name) ? answer : method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }

    static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Flows.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
