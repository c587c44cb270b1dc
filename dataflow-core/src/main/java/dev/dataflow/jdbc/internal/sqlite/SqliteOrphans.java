package dev.dataflow.jdbc.internal.sqlite;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds rows that break a deferred foreign key before the commit does. SQLite can check only a whole table, so temporary
 * triggers note the rows that come without a parent, and those are looked at again after each write.
 */
record SqliteOrphans(JdbcDialect dialect) {
    static final String MESSAGE = "FOREIGN KEY constraint failed";

    /** For each foreign key: its parent; its columns; the parent's; those of a new row and of a noted one; and when it applies. */
    private static final String KEYS = """
            SELECT k."table", group_concat(child), group_concat('p.' || parent), group_concat('new.' || child),
                group_concat('+o.' || child), group_concat('new.' || child || ' IS NOT NULL', ' AND ')
            FROM (SELECT id, "table", printf('"%w"', "from") AS child, printf('"%w"', coalesce("to",
                    (SELECT name FROM pragma_table_info(f."table", ?2) WHERE pk = f.seq + 1))) AS parent
                FROM pragma_foreign_key_list(?1, ?2) f) k
            WHERE (SELECT * FROM pragma_foreign_keys) GROUP BY id""";

    ConnectionReset watch(Connection connection, TableDefinition table) throws SQLException {
        List<String> drops = new ArrayList<>(List.of("DROP VIEW temp.dataflow_orphans"));
        List<String> orphans = new ArrayList<>(List.of("SELECT 1 WHERE 0"));
        TableName name = table.name();
        for (List<String> key : Statements.query(connection, KEYS, Statements::fields, name.table(), name.schema())) {
            String log = "dataflow_orphans_" + orphans.size();
            String lacksParent = "NOT EXISTS (SELECT 1 FROM "
                    + name.sibling(key.get(0)).sql(dialect) + " p WHERE (" + key.get(2) + ") = ";
            Statements.execute(connection, "CREATE TEMP TABLE %s (%s)".formatted(log, key.get(1)));
            for (String event : List.of("INSERT", "UPDATE OF " + key.get(1))) {
                String trigger = log + "_" + drops.size();
                Statements.execute(
                        connection,
                        "CREATE TEMP TRIGGER %s AFTER %s ON %s WHEN %s AND %s(%s)) BEGIN INSERT INTO %s VALUES (%6$s); END"
                                .formatted(trigger, event, table.sql(), key.get(5), lacksParent, key.get(3), log));
                drops.add("DROP TRIGGER temp." + trigger);
            }
            drops.add("DROP TABLE temp." + log);
            orphans.add("SELECT 1 FROM %s o WHERE %s(%s))".formatted(log, lacksParent, key.get(4)));
        }
        Statements.execute(connection, "CREATE TEMP VIEW dataflow_orphans AS " + String.join(" UNION ALL ", orphans));
        return () -> {
            for (String drop : drops) {
                Statements.execute(connection, drop);
            }
        };
    }

    static void check(Connection connection) throws SQLException {
        if (!Statements.texts(connection, "SELECT 1 FROM temp.dataflow_orphans LIMIT 1")
                .isEmpty()) {
            throw new SQLIntegrityConstraintViolationException(MESSAGE, "23503");
        }
    }
}
