package dev.dataflow.runtime.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.SqlSession;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the job store's statements on one connection. */
public final class StoreSql implements SqlSession {
    private static final int BATCH_ROWS = 1_000;
    private static final int ROOM_FOR_THE_REST = 1 << 16;
    private static final String[] ID = {"id"};

    private static final Opening NO_OPENING = new Opening(List.of(), List.of());

    private final Connection connection;
    private final StoreDialect dialect;
    private final TableNames names;
    private final @Nullable Clock clock;
    private final Consumer<List<Long>> audience;
    private final List<Long> announced = new ArrayList<>();
    private @Nullable Opening opening;

    /** Statements that set a transaction up, and go to the database in one round trip with its first. */
    record Opening(List<String> statements, List<String> values) {}

    StoreSql(
            Connection connection,
            StoreDialect dialect,
            TableNames names,
            Consumer<List<Long>> audience,
            @Nullable Clock clock) {
        this.clock = clock;
        this.audience = audience;
        this.connection = connection;
        this.dialect = dialect;
        this.names = names;
    }

    /** Whether a statement with this text as its only large value can be sent. A longer one would end the connection. */
    public boolean takes(String text) {
        long escapes =
                text.chars().filter(c -> c == '\\' || c == '"' || c == '\'').count();
        return text.getBytes(UTF_8).length + escapes + ROOM_FOR_THE_REST
                < list("SELECT " + dialect.largestStatement(), ResultRow::number)
                        .get(0);
    }

    @Override
    public <T> List<T> list(String query, ResultRow.Mapper<T> mapper, @Nullable Object... values) {
        return run(query, values, statement -> map(statement.getResultSet(), mapper));
    }

    public boolean exists(String query, @Nullable Object... values) {
        return !list(query + " LIMIT 1", row -> true, values).isEmpty();
    }

    @Override
    public int update(String change, @Nullable Object... values) {
        return run(change, values, PreparedStatement::getUpdateCount);
    }

    @Override
    public <T> void updateEach(String change, List<T> items, Function<T, @Nullable Object[]> values) {
        if (items.isEmpty()) {
            return;
        }
        open();
        try (PreparedStatement statement = connection.prepareStatement(expand(change))) {
            for (int done = 1; done <= items.size(); done++) {
                bind(statement, 0, values.apply(items.get(done - 1)));
                statement.addBatch();
                if (done % BATCH_ROWS == 0 || done == items.size()) {
                    statement.executeBatch();
                }
            }
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    /** Inserts a row, and returns its generated {@code id}. */
    public long insert(String insert, @Nullable Object... values) {
        return insertEach(insert, List.of(insert), only -> values).get(0);
    }

    /** Inserts a row for each item, and returns their generated ids. */
    public <T> List<Long> insertEach(String insert, List<T> items, Function<T, @Nullable Object[]> values) {
        List<Long> ids = new ArrayList<>(items.size());
        boolean batched = items.size() > 1 && dialect.batchesReturnKeys();
        open();
        try (PreparedStatement statement = connection.prepareStatement(expand(insert), ID)) {
            for (int done = 1; done <= items.size(); done++) {
                bind(statement, 0, values.apply(items.get(done - 1)));
                if (batched) {
                    statement.addBatch();
                    if (done % BATCH_ROWS != 0 && done < items.size()) {
                        continue;
                    }
                    statement.executeBatch();
                } else {
                    statement.executeUpdate();
                }
                ids.addAll(map(statement.getGeneratedKeys(), ResultRow::number));
            }
            return ids;
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    /** The work's result, or empty if it met a unique key. The transaction goes on either way. */
    public <T> Optional<T> unlessDuplicate(Supplier<T> work) {
        open();
        try {
            Savepoint before = connection.setSavepoint();
            try {
                T result = work.get();
                connection.releaseSavepoint(before);
                return Optional.of(result);
            } catch (StoreException e) {
                if (!dialect.isCausedBy(e, StoreDialect.Refusal.DUPLICATE_KEY)) {
                    throw e;
                }
                connection.rollback(before);
                return Optional.empty();
            }
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    /** Tells workers, if and when this transaction commits, that these jobs are pending. */
    public void announce(List<Long> jobIds) {
        dialect.announceJobs(this);
        announced.addAll(jobIds);
    }

    void committed() {
        if (!announced.isEmpty()) {
            audience.accept(List.copyOf(announced));
            announced.clear();
        }
    }

    /** Runs statements that have no values, whatever they return. */
    void execute(String statements) {
        run(statements, new Object[0], statement -> true);
    }

    /** Has this go before the next statement; with auto-commit on, before each. Null takes it back. */
    void openWith(@Nullable Opening statements) {
        opening = statements;
    }

    /** Sends the opening by itself, before a use of the connection that cannot take it along. */
    void open() {
        Opening due = opening;
        if (due != null) {
            opening = null;
            run(String.join("; ", due.statements), due.values.toArray(), statement -> true);
        }
    }

    private interface Outcome<T> {
        T of(PreparedStatement executed) throws SQLException;
    }

    private <T> T run(String template, @Nullable Object[] values, Outcome<T> outcome) {
        Opening before = opening == null ? NO_OPENING : opening;
        String text = opening == null ? template : String.join("; ", before.statements) + "; " + template;
        try (PreparedStatement statement = connection.prepareStatement(expand(text))) {
            bind(statement, 0, before.values.toArray());
            bind(statement, before.values.size(), values);
            if (opening != null && !connection.getAutoCommit()) {
                opening = null;
            }
            statement.execute();
            for (int passed = 0; passed < before.statements.size(); passed++) {
                statement.getMoreResults();
            }
            return outcome.of(statement);
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    Connection connection() {
        return connection;
    }

    public StoreDialect dialect() {
        return dialect;
    }

    TableNames names() {
        return names;
    }

    private String expand(String template) {
        StringBuilder sql = new StringBuilder(template.length() + 100);
        int from = 0;
        for (int open = template.indexOf('{'); open >= 0; open = template.indexOf('{', from)) {
            int close = template.indexOf('}', open);
            sql.append(template, from, open).append(meaningOf(template.substring(open + 1, close)));
            from = close + 1;
        }
        return sql.append(template, from, template.length()).toString();
    }

    private String meaningOf(String word) {
        return switch (word) {
            case "now" -> clock == null ? dialect.now() : Long.toString(clock.millis());
            case "for update" -> dialect.hasRowLocks() ? "FOR UPDATE" : "";
            case "skip locked" -> dialect.hasRowLocks() ? "FOR UPDATE SKIP LOCKED" : "";
            default -> word.startsWith("by ") ? dialect.indexHint(names.prefix() + word.substring(3)) : names.of(word);
        };
    }

    private static void bind(PreparedStatement statement, int after, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof Instant instant) {
                statement.setLong(after + i + 1, instant.toEpochMilli());
            } else if (value instanceof Enum<?>) {
                statement.setString(after + i + 1, value.toString());
            } else {
                statement.setObject(after + i + 1, value);
            }
        }
    }

    private static <T> List<T> map(ResultSet result, ResultRow.Mapper<T> mapper) throws SQLException {
        try (result) {
            List<T> mapped = new ArrayList<>();
            while (result.next()) {
                mapped.add(mapper.map(new ResultRow(result)));
            }
            return mapped;
        }
    }
}
