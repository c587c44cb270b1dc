package dev.dataflow.jdbc.internal.change;

import static dev.dataflow.jdbc.internal.change.WorkTables.FRESH;
import static dev.dataflow.jdbc.internal.change.WorkTables.GUESSED;
import static dev.dataflow.jdbc.internal.change.WorkTables.IRREGULAR;
import static dev.dataflow.jdbc.internal.change.WorkTables.KIND;
import static dev.dataflow.jdbc.internal.change.WorkTables.OWN;
import static dev.dataflow.jdbc.internal.change.WorkTables.REPEATED;
import static dev.dataflow.jdbc.internal.change.WorkTables.STORED;
import static dev.dataflow.jdbc.internal.change.WorkTables.UNREADABLE;
import static dev.dataflow.jdbc.internal.change.WorkTables.USUAL;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Has the database find the gathered rows that are new or may have changed, and the stored ones that are missing. It changes and locks none of those. */
record TableComparison(TableDefinition target, WorkTables work, TableOptions options, Scope scope, Marks marks) {

    /**
     * @param gathered the items that wait to be applied
     * @param unreadable the rejected items of which it is not known which row is theirs
     * @param repeated the keys that come more than once
     */
    record Findings(long gathered, long missing, long unreadable, long repeated) {}

    /** Notes the keys that are in scope now, and gives their number. */
    long noteKeys(Connection connection, List<TableColumn> key) throws SQLException {
        try (ConnectionReset session =
                target.dialect().enter(connection, target, target.columns(), /* writing= */ false)) {
            return run(
                    connection,
                    "INSERT INTO %s (dataflow_row, dataflow_kind, %s) SELECT %s, %d, %s FROM %s t WHERE %s AND %s"
                            .formatted(
                                    work.keys.table.sql(),
                                    TableColumn.list(key),
                                    target.dialect().catalog().unindexedNumber(),
                                    STORED,
                                    list("t", key),
                                    target.sql(),
                                    TableColumn.join(key, " AND ", part -> "t." + part.sql() + " IS NOT NULL"),
                                    counting().sql()),
                    counting());
        }
    }

    long countInScope(Connection connection) throws SQLException {
        try (PreparedStatement count = connection.prepareStatement("SELECT count(*) FROM %s t WHERE %s"
                .formatted(target.sql(), counting().sql()))) {
            return Statements.all(
                            counting().bind(count, target.dialect().types()).executeQuery(), row -> row.getLong(1))
                    .get(0);
        }
    }

    /** The condition for a row that is in scope, and not marked. */
    private SqlQuery counting() {
        SqlQuery within = scope.condition();
        SqlQuery marked = marks.flag();
        return new SqlQuery(
                "%s AND %s = 0".formatted(within.sql(), marked.sql()),
                Stream.concat(within.parameters().stream(), marked.parameters().stream())
                        .toArray());
    }

    /**
     * @param staged how many rows the gathering table should have
     * @param removes whether missing rows are to be found
     */
    Findings compare(Connection connection, GatheredColumns columns, long staged, boolean removes) throws SQLException {
        target.dialect().beginLargeJoins(connection);
        Map<Long, Long> kinds = new HashMap<>();
        Statements.query(
                connection,
                "SELECT dataflow_kind, count(*) FROM %s GROUP BY dataflow_kind".formatted(work.rows.table.sql()),
                row -> kinds.put(row.getLong(1), row.getLong(2)) == null);
        long all = kinds.values().stream().mapToLong(Long::longValue).sum();
        if (all != staged + 1) {
            throw new DataflowException(
                    "The table '%s' was left as it was: of %d rows gathered, %d are still there, as after a crash of the database. Run the job again."
                            .formatted(target, staged, Math.max(0, all - 1)));
        }
        long gathered = LongStream.of(FRESH, USUAL, IRREGULAR)
                .map(kind -> kinds.getOrDefault(kind, 0L))
                .sum();
        List<TableColumn> key = columns.key();
        if (key.isEmpty()) {
            return new Findings(gathered, 0, 0, 0);
        }
        try (ConnectionReset session =
                target.dialect().enter(connection, target, target.columns(), /* writing= */ false)) {
            if (Statements.update(connection, "DELETE FROM " + work.diff.table.sql()) > 0) {
                Statements.execute(
                        connection, "DELETE FROM %s WHERE dataflow_row < 0".formatted(work.keys.table.sql()));
            }
            long repeated = findChanged(connection, columns) == 0 ? 0 : findRepeated(connection, columns);
            long unreadable = kinds.getOrDefault(UNREADABLE, 0L)
                    + (!kinds.containsKey(GUESSED)
                            ? 0
                            : Statements.count(
                                    connection,
                                    "%s s WHERE dataflow_kind = %d AND NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                                            .formatted(
                                                    work.rows.table.sql(),
                                                    GUESSED,
                                                    target.sql(),
                                                    same("t", "s", key))));
            return new Findings(gathered, removes ? findMissing(connection, key) : 0, unreadable, repeated);
        }
    }

    private long findChanged(Connection connection, GatheredColumns columns) throws SQLException {
        String isNew = "t." + columns.key().get(0).sql() + " IS NULL";
        StringJoiner wanted =
                new StringJoiner(" OR ").add("s.dataflow_kind = " + IRREGULAR).add(isNew);
        Stream.concat(columns.compared(columns.usual(), target, options).stream(), scope.columns().stream())
                .distinct()
                .forEach(column -> wanted.add(
                        target.dialect().types().mayDiffer(column, "t." + column.sql(), "s." + column.sql())));
        String kind =
                "CASE WHEN s.dataflow_kind = %d AND %s THEN %d ELSE s.dataflow_kind END".formatted(USUAL, isNew, FRESH);
        return run(
                connection,
                "%s FROM %s s LEFT JOIN %s t ON %s WHERE s.dataflow_kind <= %d AND (%s OR %s = 1)"
                        .formatted(
                                copy(columns, kind),
                                work.rows.table.sql(),
                                target.sql(),
                                same("t", "s", columns.key()),
                                IRREGULAR,
                                wanted,
                                marks.flag().sql()),
                marks.flag());
    }

    /** The start of a statement that copies rows of {@code s} to those that are pending. */
    private String copy(GatheredColumns columns, String kind) {
        List<TableColumn> copied = Stream.concat(
                        OWN.stream().filter(column -> !column.equals(KIND)), columns.usual().stream())
                .toList();
        return "INSERT INTO %s (dataflow_kind, %s) SELECT %s, %s"
                .formatted(work.diff.table.sql(), TableColumn.list(copied), kind, list("s", copied));
    }

    /** Of a key's usual rows only the last is applied, and of any others all, in their order. A key with no pending row needs no look. */
    private long findRepeated(Connection connection, GatheredColumns columns) throws SQLException {
        List<TableColumn> key = columns.key();
        String keys = work.keys.table.sql();
        String rows = work.rows.table.sql();
        String diff = work.diff.table.sql();
        String collated = TableColumn.join(key, ", ", part -> collated("s", part));

        long repeated = Statements.update(
                connection,
                "INSERT INTO %s (dataflow_row, dataflow_kind, %s) SELECT -max(s.dataflow_row), %d + max(s.dataflow_kind), %s FROM (SELECT DISTINCT %s FROM %s s) d JOIN %s s ON %s WHERE s.dataflow_kind <= %d GROUP BY %4$s HAVING count(*) > 1"
                        .formatted(
                                keys,
                                TableColumn.list(key),
                                REPEATED,
                                collated,
                                TableColumn.join(key, ", ", part -> collated("s", part) + " AS " + part.sql()),
                                diff,
                                rows,
                                same("s", "d", key),
                                IRREGULAR));
        if (repeated > 0) {
            String ofRepeated = "FROM %s r JOIN %s s ON %s WHERE r.dataflow_row < 0 AND s.dataflow_kind <= %d"
                    .formatted(keys, rows, same("s", "r", key), IRREGULAR);
            Statements.execute(
                    connection,
                    "DELETE FROM %s WHERE dataflow_row IN (SELECT s.dataflow_row %s)".formatted(diff, ofRepeated));
            Statements.execute(
                    connection,
                    copy(
                                    columns,
                                    "CASE WHEN s.dataflow_row = -r.dataflow_row THEN %d ELSE %d END"
                                            .formatted(WorkTables.LAST, WorkTables.EARLIER))
                            + " " + ofRepeated
                            + (options.mode() == TableOptions.Mode.IGNORE
                                    ? ""
                                    : " AND (r.dataflow_kind = %d OR s.dataflow_row = -r.dataflow_row)"
                                            .formatted(REPEATED + IRREGULAR)));
        }
        return repeated;
    }

    private long findMissing(Connection connection, List<TableColumn> key) throws SQLException {
        String diff = work.diff.table.sql();
        long missing = Statements.update(
                connection,
                "INSERT INTO %s (dataflow_row, dataflow_size, dataflow_kind, %s) SELECT -ROW_NUMBER() OVER (), 0, %d, %s FROM %s k WHERE k.dataflow_row > 0 AND NOT EXISTS (SELECT 1 FROM %s s WHERE %s)"
                        .formatted(
                                diff,
                                TableColumn.list(key),
                                STORED,
                                list("k", key),
                                work.keys.table.sql(),
                                work.rows.table.sql(),
                                same("s", "k", key)));
        // The application may have removed some of them since.
        return missing == 0
                ? 0
                : missing
                        - run(
                                connection,
                                "DELETE FROM %s WHERE dataflow_row < 0 AND NOT EXISTS (SELECT 1 FROM %s t WHERE %s AND %s)"
                                        .formatted(
                                                diff,
                                                target.sql(),
                                                same("t", diff, key),
                                                counting().sql()),
                                counting());
    }

    private long run(Connection connection, String sql, SqlQuery withParameters) throws SQLException {
        return new SqlQuery(sql, withParameters.parameters())
                .update(connection, target.dialect().types());
    }

    private String same(String one, String other, List<TableColumn> key) {
        return TableColumn.join(key, " AND ", part -> collated(one, part) + " = " + other + "." + part.sql());
    }

    private String collated(String table, TableColumn part) {
        return table + "." + part.sql() + target.looseColumns().getOrDefault(part.name(), "");
    }

    private static String list(String table, List<TableColumn> columns) {
        return TableColumn.join(columns, ", ", column -> table + "." + column.sql());
    }
}
