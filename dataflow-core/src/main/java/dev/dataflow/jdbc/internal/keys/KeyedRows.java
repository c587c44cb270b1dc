package dev.dataflow.jdbc.internal.keys;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of many keys with a few queries, in the caller's transaction. The database says which rows match, so a key
 * finds what it would in SQL.
 *
 * @param wanted the columns to read
 * @param lock what follows the query, such as {@link JdbcDialect#lockingClause}
 * @param asRead whether the wanted values are given as a reader gives them
 */
public record KeyedRows(
        TableDefinition table, List<TableColumn> key, List<TableColumn> wanted, String lock, boolean asRead) {
    private static final int QUERIES_PER_UNION = 50;

    public KeyedRows(TableDefinition table, List<TableColumn> key, List<TableColumn> wanted) {
        this(table, key, wanted, false);
    }

    public KeyedRows(TableDefinition table, List<TableColumn> key, List<TableColumn> wanted, boolean locking) {
        this(table, key, wanted, locking ? table.dialect().lockingClause() : "", false);
    }

    /**
     * A stored row.
     *
     * @param key as the table spells it
     * @param values those of the wanted columns, in the form in which they are written
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Found(RowKey key, @Nullable Object[] values) {}

    /** The rows of each key that has any. */
    public Map<RowKey, List<Found>> find(Connection connection, Collection<RowKey> keys) throws SQLException {
        Set<RowKey> given = new LinkedHashSet<>(keys);
        Map<RowKey, List<Found>> found = new HashMap<>(2 * given.size());
        try (ConnectionReset session =
                table.dialect().enter(connection, table, selected().toList(), /* writing= */ false)) {
            List<Found> rows = findAny(connection, List.copyOf(given));
            for (Found row : rows) {
                if (given.contains(row.key)) {
                    found.computeIfAbsent(row.key, any -> new ArrayList<>(1)).add(row);
                }
            }
            boolean exact = key.stream()
                    .allMatch(part -> table.dialect().types().isEqualOnlyIfSame(part)
                            && !table.looseColumns().containsKey(part.name()));
            if (!rows.isEmpty() && !exact) {
                // A key that no row spells alike may still match one. As a rule none does, which one more query shows.
                List<RowKey> others =
                        given.stream().filter(one -> !found.containsKey(one)).toList();
                if (!findAny(connection, others).isEmpty()) {
                    findEach(connection, others, found);
                }
            }
        }
        return found;
    }

    /** Deletes the rows of these keys. */
    public void delete(Connection connection, List<RowKey> keys) throws SQLException {
        JdbcDialect dialect = table.dialect();
        try (ConnectionReset session = dialect.enter(connection, table, key, /* writing= */ false)) {
            ConnectionReset planner = dialect.preferIndexes(connection, table, key, keys.size());
            for (SqlQuery condition : dialect.anyKey(table, key, keys)) {
                try (PreparedStatement delete = prepare(
                        connection,
                        "DELETE FROM %s WHERE %s".formatted(table.sql(), condition.sql()),
                        condition.parameters())) {
                    delete.executeUpdate();
                }
            }
            planner.close();
        }
    }

    private List<Found> findAny(Connection connection, List<RowKey> keys) throws SQLException {
        JdbcDialect dialect = table.dialect();
        ReadSession session = dialect.reading(connection, ReadSelection.ofTable(table.name()));
        List<Found> rows = new ArrayList<>();
        // After a failure, the rollback resets it.
        ConnectionReset planner = dialect.preferIndexes(connection, table, key, keys.size());
        for (SqlQuery condition : dialect.anyKey(table, key, keys)) {
            String sql = "SELECT %s%s FROM %s WHERE %s%s"
                    .formatted(distinct(), list(session), table.sql(), condition.sql(), lock);
            rows.addAll(query(connection, sql, condition.parameters(), row -> read(row, session)));
        }
        planner.close();
        return rows;
    }

    private void findEach(Connection connection, List<RowKey> keys, Map<RowKey, List<Found>> found)
            throws SQLException {
        ReadSession session = table.dialect().reading(connection, ReadSelection.ofTable(table.name()));
        int numberAt = key.size() + wanted.size() + 1;
        for (int from = 0; from < keys.size(); from += QUERIES_PER_UNION) {
            StringJoiner union = new StringJoiner(" UNION ALL ");
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = from; i < Math.min(keys.size(), from + QUERIES_PER_UNION); i++) {
                union.add("SELECT %s%s, %d FROM %s WHERE %s"
                        .formatted(distinct(), list(session), i, table.sql(), KeyConditions.same(table, key)));
                values.addAll(Arrays.asList(keys.get(i).values()));
            }
            query(connection, union.toString(), values, row -> {
                Found stored = read(row, session);
                return found.computeIfAbsent(keys.get(row.getInt(numberAt)), any -> new ArrayList<>(1))
                        .add(stored);
            });
        }
    }

    /** Where only the keys are wanted, it does not matter how many rows have one. */
    private String distinct() {
        return wanted.isEmpty() && lock.isEmpty() && table.keys().stream().noneMatch(key::containsAll)
                ? "DISTINCT "
                : "";
    }

    private Stream<TableColumn> selected() {
        return Stream.concat(key.stream(), wanted.stream());
    }

    private String list(ReadSession session) {
        return TableColumn.join(selected().toList(), ", ", session::selected);
    }

    private <T> List<T> query(
            Connection connection, String sql, List<@Nullable Object> values, Statements.RowReader<T> mapper)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            return Statements.all(statement.executeQuery(), mapper);
        }
    }

    private PreparedStatement prepare(Connection connection, String sql, List<@Nullable Object> values)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.size(); i++) {
            table.dialect().types().bind(statement, i + 1, values.get(i));
        }
        return statement;
    }

    private Found read(ResultSet row, ReadSession session) throws SQLException {
        return new Found(new RowKey(read(row, session, key, 1)), read(row, session, wanted, key.size() + 1));
    }

    private @Nullable Object[] read(ResultSet row, ReadSession session, List<TableColumn> columns, int first)
            throws SQLException {
        TypeSystem types = table.dialect().types();
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = session.get(row, first + i, columns.get(i).type());
            values[i] = value == null || (asRead && first > key.size()) ? value : types.toWrite(value);
        }
        return values;
    }
}
