package dev.dataflow.jdbc.internal.load;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The transaction that puts the staged rows in the place of a table's own, and changes no row outside that table. */
record TableSwap(ReplacementTable stage, TableLoad feed, ReplaceGuards guards, RunContext context) {
    static void refuse(TableDefinition table, List<String> others) {
        if (!others.isEmpty()) {
            throw new DataflowException(
                    "Replacing the table '%s' would delete or change rows of %s, through a foreign key, a trigger, a rule or inheritance. It was left as it was. Upsert it instead."
                            .formatted(table, others));
        }
    }

    void run(Connection connection) throws SQLException {
        JdbcDialect dialect = stage.original().dialect();
        try {
            // Before any read, so that SQLite waits for its write lock instead of failing.
            dialect.lockAgainstWriters(connection, stage.original());
            TableDefinition table = current(connection);
            long oldRows = delete(connection, table);
            // Some databases lock a table's definition only along with its rows.
            List<TableColumn> filled = List.copyOf(feed.typer.filled());
            List<String> changed = current(connection).changed(filled);
            if (!changed.isEmpty()) {
                throw leftAlone("its columns %s were altered during the job. Run the job again".formatted(changed));
            }
            long staged = Statements.count(connection, stage.table().sql());
            // PostgreSQL empties an unlogged table when it recovers from a crash.
            if (staged != feed.written()) {
                throw leftAlone(
                        "of %d rows staged, %d are still there. Run the job again".formatted(feed.written(), staged));
            }
            guards.check(table, oldRows, staged, context.counts().rejected());
            long stored = insert(connection, table, filled, staged);
            if (stored < staged) {
                guards.check(table, oldRows, stored, context.counts().rejected());
                context.notice("A trigger or a rule of the table '%s' dropped %d of the %d rows that count as written."
                        .formatted(table, staged - stored, staged));
            }
            new SequenceMover(table, context).movePastAll(connection, filled);
        } catch (SQLException e) {
            throw new DataflowException(
                    "The table '%s' was left as it was: %s".formatted(stage.original(), dialect.reason(e)), e);
        }
    }

    private TableDefinition current(Connection connection) throws SQLException {
        TableCatalog catalog = stage.original().dialect().catalog();
        TableDefinition first = stage.original();
        return catalog.shape(connection, first.name()).equals(first.shape())
                ? first
                : catalog.read(connection, first.name());
    }

    private long delete(Connection connection, TableDefinition table) throws SQLException {
        SideEffectCheck effects = stage.original().dialect().sideEffects();
        AtomicLong deleted = new AtomicLong();
        refuse(table, effects.ofDeleting(connection, table));
        DatabaseAccess.Change delete = same -> deleted.set(Statements.update(same, "DELETE FROM " + table.sql()));
        refuse(table, effects.of(connection, table, delete, deleted::get));
        // Not every database's lock keeps a foreign key from being added meanwhile.
        refuse(table, effects.ofDeleting(connection, table));
        long left = Statements.count(connection, table.sql());
        if (left > 0) {
            throw leftAlone("a trigger, a rule or a policy kept %d of its rows from being deleted. Upsert it instead"
                    .formatted(left));
        }
        return deleted.get();
    }

    /** Gives the number of rows that the table then has. */
    private long insert(Connection connection, TableDefinition table, List<TableColumn> filled, long staged)
            throws SQLException {
        JdbcDialect dialect = stage.original().dialect();
        String into = new LoadPlan(table, filled).insertInto();
        String sql = "%s SELECT %s FROM %s"
                .formatted(into, TableColumn.list(filled), stage.table().sql());
        AtomicLong inserted = new AtomicLong();
        DatabaseAccess.Change insert = same -> {
            if (staged > 0) {
                try (Statement statement = same.createStatement()) {
                    inserted.set(statement.executeUpdate(sql));
                    dialect.checkWarnings(statement);
                }
            }
            dialect.runDeferredTriggers(same);
        };
        refuse(table, dialect.sideEffects().of(connection, table, insert, () -> 0));
        return inserted.get() == staged ? staged : Statements.count(connection, table.sql());
    }

    private DataflowException leftAlone(String why) {
        return new DataflowException("The table '%s' was left as it was: %s.".formatted(stage.original(), why));
    }
}
