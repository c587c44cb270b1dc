package dev.dataflow.jdbc.internal.mysql;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.load.TypedRows;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Inserts by LOAD DATA LOCAL, through MariaDB's driver.
 *
 * <p>That statement turns every error into a warning and goes on. So it counts only if it gives no warning at all;
 * otherwise it is rolled back, and ordinary statements say which rows are refused and why.
 */
final class LoadDataLoader implements RowLoader {
    private static final int FEWEST_ROWS = 100;

    /** The server or the driver does not allow it: the codes of older servers, of MySQL and of MariaDB. */
    private static final Set<Integer> NOT_ALLOWED = Set.of(1148, 3948, 4166);

    private final JdbcDialect dialect;
    private final String sql;
    private final RowLoader statements;
    private volatile boolean usable = true;
    private volatile boolean lastWasClean = true;

    LoadDataLoader(LoadPlan load, RowLoader statements) {
        this.dialect = load.dialect();
        this.statements = statements;
        // In hex, the characters mean the same in every SQL mode.
        this.sql = ("LOAD DATA LOCAL INFILE 'dataflow' INTO TABLE %s CHARACTER SET utf8mb4"
                        + " FIELDS TERMINATED BY X'09' ESCAPED BY X'5c' LINES TERMINATED BY X'0a' (%s)")
                .formatted(load.table().sql(), TableColumn.list(load.columns()));
    }

    /** Whether text can carry all the values, and a rollback undoes all that the statement does. */
    static boolean suits(LoadPlan load) {
        return !load.table().has(TableDefinition.Trait.STATEMENTS_ONLY)
                && !load.table().has(TableDefinition.Trait.NOT_TRANSACTIONAL)
                && !load.table().has(TableDefinition.Trait.TRIGGERS)
                && load.columns().stream()
                        .noneMatch(column -> column.type() == ColumnType.BINARY || column.type() == ColumnType.BOOLEAN);
    }

    @Override
    public void pack(@Nullable Object[] values, int from, int to, CopyBuffer into) {
        for (int i = from; i < to; i++) {
            Object value = values[i];
            char end = i < values.length - 1 ? '\t' : '\n';
            if (value == null || !into.putIfNumberOrDate(value, end)) {
                into.putField(value == null ? null : SqlLiterals.of(value), end);
            }
        }
    }

    @Override
    public boolean overlaps() {
        return true;
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        boolean tried = usable && lastWasClean && rows.size() >= FEWEST_ROWS && MySqlDriver.isMariaDb(connection);
        if (tried && loadsCleanly(connection, rows)) {
            return;
        }

        statements.load(connection, rows, search);
        lastWasClean = !rows.anyRefused();
        // A warning that no row explains would come again with each batch.
        usable &= !(tried && lastWasClean);
    }

    private boolean loadsCleanly(Connection connection, TypedRows rows) throws SQLException {
        Savepoint before = connection.setSavepoint();
        boolean clean = false;
        try (Statement statement = connection.createStatement()) {
            statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(linesOf(rows));
            clean = statement.executeUpdate(sql) == rows.accepted() && statement.getWarnings() == null;
        } catch (SQLException e) {
            if (!NOT_ALLOWED.contains(e.getErrorCode()) && dialect.isTargetFault(e)) {
                throw e;
            }
        }
        if (!clean) {
            connection.rollback(before);
        }
        connection.releaseSavepoint(before);
        return clean;
    }

    private static InputStream linesOf(TypedRows rows) {
        CopyBuffer lines = new CopyBuffer();
        for (int index = 0; index < rows.size(); index++) {
            TypedRow row = rows.get(index);
            if (row != null) {
                lines.put(row.packed);
            }
        }
        return new ByteArrayInputStream(lines.array(), 0, lines.size());
    }
}
