package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The counter of an identity column, or the sequence in a column's default, which in H2 does not follow given ids. */
record H2Identity(
        TableDefinition table,
        String column,
        Numbers numbers,
        @Nullable String sequence) implements IdSequence {
    private static final int NOT_ENOUGH_RIGHTS = 90096;

    private static final String IDENTITIES = """
            SELECT COLUMN_NAME, COALESCE(IDENTITY_INCREMENT, INCREMENT), COALESCE(IDENTITY_MINIMUM, MINIMUM_VALUE),
                COALESCE(IDENTITY_MAXIMUM, MAXIMUM_VALUE), COALESCE(IDENTITY_BASE, BASE_VALUE), QUOTED
            FROM INFORMATION_SCHEMA.COLUMNS LEFT JOIN (
                SELECT *, QUOTE_IDENT(SEQUENCE_SCHEMA) || '.' || QUOTE_IDENT(SEQUENCE_NAME) AS QUOTED
                FROM INFORMATION_SCHEMA.SEQUENCES WHERE CYCLE_OPTION = 'NO') ON COLUMN_DEFAULT = 'NEXT VALUE FOR ' || QUOTED
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COALESCE(IDENTITY_BASE, BASE_VALUE) IS NOT NULL""";

    static List<IdSequence> of(Connection connection, TableDefinition table) throws SQLException {
        Statements.RowReader<IdSequence> identity = row -> new H2Identity(
                table, row.getString(1), new Numbers(row.getLong(2), row.getLong(3), row.getLong(4)), row.getString(6));
        return Statements.query(
                connection,
                IDENTITIES,
                identity,
                table.name().schema(),
                table.name().table());
    }

    @Override
    public Optional<String> movePast(Connection connection, long id) throws SQLException {
        TableName name = table.name();
        String sql = IDENTITIES + " AND COLUMN_NAME = ?";
        List<Long> next = Statements.query(connection, sql, row -> row.getLong(5), name.schema(), name.table(), column);
        if (next.isEmpty() || numbers.isBefore(id, next.get(0))) {
            return Optional.empty();
        }
        long reached = numbers.reaching(next.get(0), id);
        String counter = sequence == null
                ? "TABLE %s ALTER COLUMN %s"
                        .formatted(table.sql(), table.dialect().quote(column))
                : "SEQUENCE " + sequence;
        String restart = "ALTER %s RESTART WITH %s"
                .formatted(
                        counter, reached == id ? numbers.reaching(id, id + Long.signum(numbers.increment())) : reached);
        try {
            // Unlike other forms of ALTER, these do not commit.
            Statements.execute(connection, restart);
            return Optional.empty();
        } catch (SQLException e) {
            if (e.getErrorCode() != NOT_ENOUGH_RIGHTS) {
                throw e;
            }
            return Optional.of(restart);
        }
    }
}
