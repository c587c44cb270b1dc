package dev.dataflow.jdbc.internal.history;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RowChange;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.keys.KeyConditions;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.RowTree;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds all that jobs have done to one row, under whichever key each knew it. */
public final class RowHistory {
    private static final int MOST_ROWS = 100;

    private RowHistory() {}

    /** Newest first. */
    public static List<RowChange> of(DatabaseAccess database, TableName name, Map<String, ?> row) {
        if (row.isEmpty()) {
            throw new UsageException(
                    "Name the row of '%s' by a column and its value, such as sku=A-1.".formatted(name));
        }
        return StoredChangeSet.unchecked(() -> database.look((connection, dialect) -> {
            TableDefinition table = dialect.catalog()
                    .find(connection, name)
                    .orElseThrow(
                            () -> new UsageException("The table '%s' does not exist. Check its name.".formatted(name)));
            Map<String, @Nullable Object> given = typed(table, row);
            ChangeSetRegister register =
                    ChangeSetRegister.beside(connection, database, name).orElse(null);
            return register == null ? List.<RowChange>of() : find(connection, register, given);
        }));
    }

    private static Map<String, @Nullable Object> typed(TableDefinition table, Map<String, ?> row) {
        Map<String, @Nullable Object> typed = new LinkedHashMap<>();
        try {
            row.forEach((name, value) -> {
                TableColumn column = ColumnMapping.named(List.of(name), table).get(0);
                typed.put(
                        column.name(),
                        KeptRows.kept(
                                table,
                                column,
                                new ColumnConverter(
                                                table.dialect().types(),
                                                column,
                                                true,
                                                type -> Values.converter(type, name))
                                        .of(value)));
            });
        } catch (RejectedItemException | DataflowException e) {
            throw new UsageException(requireNonNull(e.getMessage()));
        }
        return typed;
    }

    private static List<RowChange> find(
            Connection connection, ChangeSetRegister register, Map<String, @Nullable Object> given)
            throws SQLException {
        String table = register.table.name().table();
        Set<Long> hashes = new HashSet<>(Set.of(ChangeLog.hash(table, given)));
        for (Map<String, @Nullable Object> row : stored(connection, register.table, given)) {
            register.table.keys().forEach(key -> hashes.add(ChangeLog.hash(table, RowTree.part(row, key))));
        }
        Map<Long, ChangeSetEntry> sets = new HashMap<>();
        Set<ChangeLog.Logged> found = new HashSet<>();
        // The second round follows a deleted row from its key to its id, or back.
        for (int round = 0; round < 2; round++) {
            found.addAll(register.log.withHash(connection, "key_hash", hashes, "set_id > 0"));
            found.addAll(register.log.withHash(connection, "id_hash", hashes, "set_id > 0"));
            for (ChangeLog.Logged one : found) {
                if (!sets.containsKey(one.setId())) {
                    register.find(connection, one.setId())
                            .filter(StoredChangeSet::hasHistory)
                            .ifPresent(set -> sets.put(set.id(), set));
                }
                hashes.add(ChangeLog.hash(table, KeptJson.mapOf(one.content().get("id"))));
            }
        }
        return found.stream()
                .filter(one -> sets.containsKey(one.setId()))
                .sorted(Comparator.<ChangeLog.Logged>comparingLong(
                                one -> requireNonNull(sets.get(one.setId())).ended())
                        .thenComparingLong(ChangeLog.Logged::step)
                        .reversed())
                .map(one -> one.of(requireNonNull(sets.get(one.setId()))))
                .toList();
    }

    private static List<Map<String, @Nullable Object>> stored(
            Connection connection, TableDefinition table, Map<String, @Nullable Object> given) throws SQLException {
        RowTree tree = new RowTree(table, List.of());
        List<TableColumn> columns = ColumnMapping.named(List.copyOf(given.keySet()), table);
        RowKey key = tree.keyOf(given, columns);
        String count = "SELECT count(*) FROM %s WHERE %s".formatted(table.sql(), KeyConditions.same(table, columns));
        try (PreparedStatement statement = connection.prepareStatement(count)) {
            long rows = Statements.all(
                            new SqlQuery(count, key.values())
                                    .bind(statement, table.dialect().types())
                                    .executeQuery(),
                            row -> row.getLong(1))
                    .get(0);
            if (rows > MOST_ROWS) {
                throw new UsageException(
                        "%d rows of the table '%s' have these values. Name one by its key.".formatted(rows, table));
            }
        }
        return tree.read(
                        connection,
                        columns,
                        List.of(key),
                        table.keys().stream().flatMap(List::stream).toList(),
                        "")
                .getOrDefault(key, List.of());
    }
}
