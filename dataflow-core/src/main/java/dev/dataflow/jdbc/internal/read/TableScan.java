package dev.dataflow.jdbc.internal.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Builds the query with which a reader reads a table, and finds the key by which it can resume.
 *
 * @param source the SELECT, without conditions and order
 * @param sortKey the columns in whose order the rows come and by which reading can resume; perhaps none
 * @param types the types of all columns if the catalog gives them, which is more exact than a result does; else none
 * @param columns those of the table, if the scan selects just those; else none
 * @param identity the SELECT by which a checkpoint knows this scan, whichever columns are hidden
 */
public record TableScan(
        ReadSession session,
        SqlQuery source,
        List<SqlQuery> conditions,
        SortKey sortKey,
        List<ColumnType> types,
        List<TableColumn> columns,
        SqlQuery identity) {
    public static TableScan of(ReadSelection selection, ReadSession session) throws SQLException {
        TableName name = selection.table();
        if (name == null) {
            return ofQuery(selection, session);
        }
        TableDefinition table = session.dialect
                .catalog()
                .find(session.connection, name)
                .orElseThrow(() -> new DataflowException(
                        "The table '%s' does not exist. Check its name and schema.".formatted(name)));
        SortKey key = key(table, selection.order(), session);
        List<TableColumn> shown =
                table.columns().stream().filter(column -> !column.invisible()).toList();
        List<ColumnType> types = new ArrayList<>();
        shown.forEach(column -> types.add(column.type()));
        key.standIns().forEach(standIn -> types.add(standIn.type()));
        SqlQuery source =
                select(TableColumn.join(shown, ", ", session::selected) + key.selected(session.dialect), table);
        SqlQuery identity = select(TableColumn.join(table.columns(), ", ", session::selected), table);
        return new TableScan(
                session,
                source,
                selection.conditions(),
                key,
                types,
                key.standIns().isEmpty() ? shown : List.of(),
                identity);
    }

    private static SqlQuery select(String list, TableDefinition table) {
        return new SqlQuery("SELECT " + list + " FROM " + table.sql(), List.of());
    }

    private static TableScan ofQuery(ReadSelection selection, ReadSession session) throws SQLException {
        SqlQuery query = requireNonNull(selection.query());
        if (selection.order().isEmpty() && selection.conditions().isEmpty()) {
            return new TableScan(session, query, List.of(), SortKey.NONE, List.of(), List.of(), query);
        }

        SqlQuery all = query.within("SELECT * FROM (", ") q");
        List<TableColumn> columns = new ArrayList<>();
        try (PreparedStatement statement = session.prepare(all.then(" WHERE 1 = 0", List.of()));
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData result = none.getMetaData();
            List<String> names = RowCursor.names(result);
            for (int place : ColumnMapping.named(selection.order(), names, "The query")) {
                String name = names.get(place);
                String sql = session.dialect.quote(name);
                int size = result.getPrecision(place + 1) > 0 ? result.getPrecision(place + 1) : TableColumn.UNLIMITED;
                ColumnType type = session.typeOf(result, place + 1);
                String typeName = session.typeName(query, sql, result.getColumnTypeName(place + 1));
                columns.add(new TableColumn(name, sql, type, typeName, size, 0, true, TableColumn.Fill.NOTHING));
            }
        }
        SortKey key = new SortKey(columns, session::standIn);
        SqlQuery source = key.standIns().isEmpty()
                ? all
                : query.within("SELECT q.*" + key.selected(session.dialect) + " FROM (", ") q");
        return new TableScan(session, source, selection.conditions(), key, List.of(), List.of(), all);
    }

    /** The order that was asked for, and a unique key to break its ties. */
    private static SortKey key(TableDefinition table, List<String> order, ReadSession session) throws SQLException {
        Set<TableColumn> key = new LinkedHashSet<>(ColumnMapping.named(order, table));
        for (TableColumn column : key) {
            if (!session.comparesAsItSorts(column) && session.standIn(column).isEmpty()) {
                throw new DataflowException(
                        "Reading cannot resume by the column '%s' of the table '%s', being a %s. Order by another, or use a query."
                                .formatted(column.name(), table, column.typeName()));
            }
        }
        for (List<TableColumn> unique : table.keys()) {
            if (unique.stream().allMatch(session::comparesAsItSorts) && !hasNulls(session.connection, table, unique)) {
                key.addAll(unique);
                break;
            }
        }
        return new SortKey(
                List.copyOf(key),
                column -> session.standIn(column)
                        .or(() -> column.invisible()
                                ? Optional.of(new SortKey.StandIn(column.sql(), column.type()))
                                : Optional.empty()));
    }

    private static boolean hasNulls(Connection connection, TableDefinition table, List<TableColumn> columns)
            throws SQLException {
        String anyNull = TableColumn.join(
                columns.stream().filter(TableColumn::nullable).toList(), " OR ", column -> column.sql() + " IS NULL");
        return !anyNull.isEmpty() && Statements.count(connection, table.sql() + " WHERE " + anyNull) > 0;
    }

    public List<TableColumn> key() {
        return sortKey.columns();
    }

    /** The whole query; given a key, from the row that has it. */
    public SqlQuery query(List<Object> from) {
        return ordered(rows(from.isEmpty() ? List.of() : List.of(atOrAfter(from))));
    }

    /** What must be the same for a checkpoint to hold. */
    SqlQuery signature() {
        // A number that stands in for a key does not compare as the key's own value did.
        String numbers =
                key().stream().filter(sortKey::isNumbered).map(TableColumn::sql).collect(joining());
        return ordered(where(identity, List.of())).then(numbers, List.of());
    }

    /** The rows that also meet these conditions, in no order. */
    public SqlQuery rows(List<SqlQuery> more) {
        return where(source, more);
    }

    /** To a collation 'a' and 'A' may tie. Which of them was read before the checkpoint cannot be told. */
    public void refuseTieAt(List<Object> values, RowCursor.Wanted wanted) throws SQLException {
        SqlQuery sameKey =
                new SqlQuery(TableColumn.join(key(), " AND ", column -> column.sql() + " = ?"), values.toArray());
        try (RowCursor equal = session.run(rows(List.of(sameKey)), wanted)) {
            boolean found = equal.next() != null;
            if (found && equal.next() != null) {
                throw sortKey.tie(values.get(0));
            }
        }
    }

    /** The names of the query's columns, without those that were selected only to resume by. */
    public List<String> shown(List<String> names) {
        return names.subList(0, names.size() - sortKey.standIns().size());
    }

    private SqlQuery where(SqlQuery select, List<SqlQuery> more) {
        List<SqlQuery> all = new ArrayList<>(conditions);
        all.addAll(more);
        SqlQuery query = select;
        for (int i = 0; i < all.size(); i++) {
            query = query.then(
                    (i == 0 ? " WHERE (" : " AND (") + all.get(i).sql() + "\n)",
                    all.get(i).parameters());
        }
        return query;
    }

    private SqlQuery ordered(SqlQuery query) {
        return key().isEmpty() ? query : query.then(" ORDER BY " + TableColumn.list(key()), List.of());
    }

    private SqlQuery atOrAfter(List<Object> from) {
        List<TableColumn> key = key();
        SqlQuery condition = new SqlQuery("", List.of());
        for (int i = 0; i < key.size(); i++) {
            String column = key.get(i).sql();
            Object value = from.get(i);
            // A row with no key must come up and fail the run, not be passed over.
            String orNull = key.get(i).nullable() ? column + " IS NULL OR " : "";
            condition = i == key.size() - 1
                    ? condition.then(orNull + column + " >= ?", List.of(value))
                    : condition.then(
                            "%1$s%2$s >= ? AND (%2$s > ? OR ".formatted(orNull, column), List.of(value, value));
        }
        return condition.then(")".repeat(key.size() - 1), List.of());
    }
}
