package dev.dataflow.jdbc.internal.mysql;

import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Finds out whether replacing a table in MariaDB or MySQL changes other tables. The session's counters show what triggers
 * change, but not what InnoDB cascades to. MySQL lists all foreign keys in InnoDB's own catalog. MariaDB hides those of
 * tables on which the user has no right, but opens each before a delete.
 */
record MySqlSideEffects(boolean mariaDb) implements SideEffectCheck {
    private static final String CASCADES = """
            SELECT constraint_schema, table_name FROM information_schema.referential_constraints
            WHERE unique_constraint_schema = ? AND referenced_table_name = ? AND delete_rule NOT IN ('RESTRICT', 'NO ACTION')""";

    /** In the type, 1 is ON DELETE CASCADE and 2 ON DELETE SET NULL. */
    private static final String ALL_CASCADES = """
            SELECT substring_index(for_name, '/', 1), substring(for_name, locate('/', for_name) + 1)
            FROM information_schema.innodb_foreign WHERE ref_name = concat(?, '/', ?) AND type & 3 > 0""";

    private static final String SEES_ALL = """
            SELECT privilege_type FROM information_schema.user_privileges WHERE privilege_type = 'REFERENCES'
            AND grantee = concat(char(39), replace(current_user(), '@', concat(char(39), '@', char(39))), char(39))""";

    private static final List<String> UNSEEN = List.of("a table that a trigger uses, or that this user cannot see");

    /** The first statement on a table may also open the server's own, for its definition and statistics. */
    private static final int TRIES = 3;

    @Override
    public List<String> ofDeleting(Connection connection, TableDefinition table) throws SQLException {
        TableName name = table.name();
        List<TableName> children = Statements.query(
                connection,
                mariaDb ? CASCADES : ALL_CASCADES,
                row -> new TableName(row.getString(1), row.getString(2)),
                name.schema(),
                name.table());
        List<String> others = children.stream()
                .filter(child -> !child.equals(name))
                .map(child -> child.seenFrom(name))
                .toList();
        // For a cascade to the table itself, MariaDB opens that once more.
        int own = children.contains(name) ? 2 : 1;
        boolean mayBeHidden = others.isEmpty()
                && mariaDb
                && Statements.texts(connection, SEES_ALL).isEmpty();
        return mayBeHidden && deleteOpensMore(connection, table, own) ? UNSEEN : others;
    }

    private static boolean deleteOpensMore(Connection connection, TableDefinition table, int own) throws SQLException {
        DatabaseAccess.Change delete =
                same -> Statements.execute(same, "DELETE FROM %s WHERE 1 = 0".formatted(table.sql()));
        for (int i = 0; i < TRIES; i++) {
            if (growth(connection, "'Table_open_cache_hits', 'Table_open_cache_misses'", delete) <= own) {
                return false;
            }
        }
        return true;
    }

    @Override
    public List<String> of(
            Connection connection, TableDefinition table, DatabaseAccess.Change change, LongSupplier deleted)
            throws SQLException {
        return growth(connection, "'Handler_update', 'Handler_delete'", change) > deleted.getAsLong()
                ? UNSEEN
                : List.of();
    }

    /** By how much a change raises these counters, beyond what any statement does, as with a log in a table. */
    private static long growth(Connection connection, String counters, DatabaseAccess.Change change)
            throws SQLException {
        long start = sum(connection, counters);
        Statements.execute(connection, "DO 0");
        long before = sum(connection, counters);
        change.on(connection);
        return sum(connection, counters) - before - (before - start);
    }

    private static long sum(Connection connection, String counters) throws SQLException {
        String sql = "SHOW SESSION STATUS WHERE Variable_name IN (%s)".formatted(counters);
        return Statements.query(connection, sql, row -> row.getLong(2)).stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    @Override
    public List<String> ofDeletingBeyond(Connection connection, TableDefinition table, List<TableName> seen)
            throws SQLException {
        // MariaDB's count of opened tables cannot tell a hidden one from one that a trigger uses.
        return mariaDb && table.has(TableDefinition.Trait.TRIGGERS)
                ? List.of()
                : ofDeleting(connection, table).stream()
                        .filter(other -> seen.stream()
                                .noneMatch(name -> name.seenFrom(table.name()).equals(other)))
                        .toList();
    }
}
