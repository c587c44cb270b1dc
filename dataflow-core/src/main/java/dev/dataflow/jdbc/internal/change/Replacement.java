package dev.dataflow.jdbc.internal.change;

import dev.dataflow.DataflowException;
import dev.dataflow.internal.Faults;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.ChangeTally;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Empties a table and has it filled again, and proves that this changes no row outside it. */
record Replacement(Connection connection, TableDefinition table, ReplaceGuards guards, ChangeTally tally) {

    static void requireConfined(Connection connection, TableDefinition table) throws SQLException {
        refuse(table, table.dialect().sideEffects().ofDeleting(connection, table));
    }

    private static void refuse(TableDefinition table, List<String> others) {
        if (!others.isEmpty()) {
            throw new DataflowException(
                    "Replacing the table '%s' would delete or change rows of %s, through a foreign key, a trigger, a rule or inheritance. It was left as it was. Upsert it instead."
                            .formatted(table, others));
        }
    }

    /** @param rejected the items that were rejected before they were gathered */
    void run(Upserts inserts, long gathered, long rejected) throws SQLException {
        JdbcDialect dialect = table.dialect();
        dialect.lockAgainstWriters(connection, table);
        delete();
        guards.check(table, tally.removed, gathered, rejected);
        refuse(table, dialect.sideEffects().of(connection, table, same -> insert(inserts), () -> 0));
        guards.check(table, tally.removed, tally.inserted, rejected + tally.refused);
    }

    private void insert(Upserts inserts) throws SQLException {
        try {
            inserts.all();
            inserts.again();
        } catch (SQLException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new DataflowException(Faults.describe(e), e);
        }
        table.dialect().runDeferredTriggers(connection);
    }

    private void delete() throws SQLException {
        requireConfined(connection, table);
        refuse(
                table,
                table.dialect()
                        .sideEffects()
                        .of(
                                connection,
                                table,
                                same -> tally.removed = Statements.update(same, "DELETE FROM " + table.sql()),
                                () -> tally.removed));
        // Not every database's lock keeps a foreign key from being added meanwhile.
        requireConfined(connection, table);
        long left = Statements.count(connection, table.sql());
        if (left > 0) {
            throw new DataflowException(
                    "The table '%s' was left as it was: a trigger, a rule or a policy kept %d of its rows from being deleted. Upsert it instead."
                            .formatted(table, left));
        }
    }
}
