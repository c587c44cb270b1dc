package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Finds out whether replacing a table in PostgreSQL changes other tables, from the server's counts of what the transaction
 * has done to each.
 */
final class PostgresSideEffects implements SideEffectCheck {
    private static final String CASCADES = PostgresCatalog.OWN_TABLES + """
            SELECT DISTINCT conrelid::regclass::text FROM own, pg_constraint
            WHERE confrelid = ANY (tables) AND conrelid <> ALL (tables) AND confdeltype NOT IN ('a', 'r')""";

    /** A cascade heeds neither rights nor row security. */
    private static final String HIDDEN_CASCADES = """
            SELECT DISTINCT nspname, relname FROM pg_constraint
              JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE confrelid = ?::regclass AND conparentid = 0 AND conrelid <> confrelid AND confdeltype NOT IN ('a', 'r')
              AND (row_security_active(c.oid) OR NOT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')))""";

    /** A write needs a lock. Only that shows a TRUNCATE, a foreign table, or anything if the server does not count. */
    private static final String WRITES = PostgresCatalog.OWN_TABLES + """
            SELECT c.oid::regclass::text, pg_stat_get_xact_tuples_deleted(c.oid) + pg_stat_get_xact_tuples_updated(c.oid)
                + (SELECT count(*) FROM unnest(modes) AS mode WHERE mode = 'AccessExclusiveLock'
                    OR mode = 'RowExclusiveLock' AND (relkind = 'f' OR NOT current_setting('track_counts')::boolean))
            FROM own, pg_class c LEFT JOIN (SELECT relation, array_agg(mode) FROM pg_locks
                WHERE pid = pg_backend_pid() GROUP BY relation) AS held(relation, modes) ON relation = c.oid
            WHERE relkind IN ('r', 'f') AND relpersistence <> 't' AND relnamespace <> 'pg_catalog'::regnamespace
                AND c.oid <> ALL (tables)""";

    @Override
    public List<String> ofDeleting(Connection connection, TableDefinition table) throws SQLException {
        return Statements.texts(connection, CASCADES, table.sql());
    }

    @Override
    public List<String> of(
            Connection connection, TableDefinition table, DatabaseAccess.Change change, LongSupplier deleted)
            throws SQLException {
        Map<String, String> before = Statements.pairs(connection, WRITES, table.sql());
        change.on(connection);
        Map<String, String> after = Statements.pairs(connection, WRITES, table.sql());
        after.entrySet().removeIf(writes -> writes.getValue().equals(before.getOrDefault(writes.getKey(), "0")));
        return List.copyOf(after.keySet());
    }

    @Override
    public List<String> ofDeletingBeyond(Connection connection, TableDefinition table, List<TableName> seen)
            throws SQLException {
        return Statements.query(
                connection,
                HIDDEN_CASCADES,
                row -> new TableName(row.getString(1), row.getString(2)).seenFrom(table.name()),
                table.sql());
    }
}
