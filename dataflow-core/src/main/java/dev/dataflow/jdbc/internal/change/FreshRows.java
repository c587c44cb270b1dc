package dev.dataflow.jdbc.internal.change;

import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.SequenceMover;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Copies rows that are known to be new straight from one table to the other, where nothing needs to see them on the way. */
final class FreshRows {
    private final Pass pass;
    private final boolean possible;
    private boolean used;

    FreshRows(Pass pass) {
        this.pass = pass;
        this.possible = pass.tally().writing
                && !pass.tally().wantsChanges()
                && pass.tally().rejections.size() == 0
                && pass.columns()
                        .usual()
                        .containsAll(ColumnMapping.named(pass.options().supply().touched(), pass.table()))
                && Stream.of(
                                TableDefinition.Trait.DROPS_ROWS,
                                TableDefinition.Trait.STATEMENTS_ONLY,
                                TableDefinition.Trait.INHERITED)
                        .noneMatch(pass.table()::has);
    }

    /** Says whether it has written the range. If not, it has written none of it. */
    boolean copy(PendingRows.Range range) throws SQLException {
        OptionalLong count = possible ? pass.pending().countIfFresh(range) : OptionalLong.empty();
        if (count.orElse(0) == 0) {
            return count.isPresent();
        }
        Connection connection = pass.connection();
        JdbcDialect dialect = pass.table().dialect();
        List<TableColumn> columns = pass.columns().usual();
        String sql = "%s SELECT %s FROM %s WHERE %s ORDER BY dataflow_row"
                .formatted(
                        new LoadPlan(pass.table(), columns).insertInto(),
                        TableColumn.list(columns),
                        pass.pending().table().sql(),
                        range.condition());
        try (ConnectionReset session = dialect.enter(connection, pass.table(), columns, /* writing= */ true)) {
            Savepoint before = connection.setSavepoint();
            boolean whole;
            try (Statement statement = connection.createStatement()) {
                whole = statement.executeUpdate(sql) == count.getAsLong();
                dialect.checkWarnings(statement);
                dialect.checkDeferred(connection, pass.table());
            } catch (SQLException e) {
                if (!dialect.isRowFault(e) && dialect.isTargetFault(e)) {
                    throw e;
                }
                whole = false;
            }
            if (!whole) {
                connection.rollback(before);
            }
            if (dialect.reusesSavepoints()) {
                connection.releaseSavepoint(before);
            }
            pass.tally().inserted += whole ? count.getAsLong() : 0;
            used |= whole;
            return whole;
        }
    }

    /** Moves the table's sequences past any ids that were copied. */
    void finish(RunContext context) throws SQLException {
        if (used) {
            new SequenceMover(pass.table(), context)
                    .movePastAll(pass.connection(), pass.columns().usual());
        }
    }
}
