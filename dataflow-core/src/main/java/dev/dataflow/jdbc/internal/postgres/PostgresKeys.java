package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.keys.KeyConditions;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks PostgreSQL for the rows of many keys in one statement. */
final class PostgresKeys {
    /** So few are found through an index whatever the statistics say. */
    private static final int FEW = 32;

    private PostgresKeys() {}

    /** One condition, which takes an array for each of the key's columns. */
    static List<SqlQuery> anyOf(TableDefinition table, List<TableColumn> key, List<RowKey> keys) {
        if (keys.size() < FEW || key.stream().anyMatch(part -> part.type() == ColumnType.ARRAY)) {
            return KeyConditions.anyOf(table, key, keys);
        }
        List<@Nullable Object> arrays = new ArrayList<>();
        for (int part = 0; part < key.size(); part++) {
            StringJoiner array = new StringJoiner(",", "{", "}");
            for (RowKey one : keys) {
                array.add(PostgresText.quoted(PostgresText.of(Objects.requireNonNull(one.values()[part]))));
            }
            arrays.add(array.toString());
        }
        String given = TableColumn.join(key, ", ", part -> "CAST(? AS %s[])".formatted(part.typeName()));
        String sql = key.size() == 1 ? "%s = ANY (%s)" : "(%s) IN (SELECT * FROM unnest(%s))";
        return List.of(new SqlQuery(sql.formatted(TableColumn.join(key, ", ", table::indexed), given), arrays));
    }

    /** A table that is being loaded has stale statistics, by which each batch would read all of it. */
    static ConnectionReset preferIndexes(Connection connection, TableDefinition table, List<TableColumn> key, int keys)
            throws SQLException {
        if (keys < FEW || connection.getAutoCommit()) {
            return ConnectionReset.NOTHING;
        }
        // Without an index, only a hash join reads the table no more than once.
        boolean indexed = table.keys().stream().anyMatch(key::containsAll);
        List<String> settings = indexed
                ? List.of("enable_seqscan", "jit", "enable_hashjoin", "enable_mergejoin")
                : List.of("enable_seqscan", "jit");
        Statements.execute(connection, setting(settings, "off"));
        return () -> Statements.execute(connection, setting(settings, "DEFAULT"));
    }

    /** The statements that give these settings a value until the transaction ends. */
    static String setting(List<String> settings, String value) {
        return settings.stream()
                .map(setting -> "SET LOCAL %s TO %s".formatted(setting, value))
                .collect(Collectors.joining(";"));
    }
}
