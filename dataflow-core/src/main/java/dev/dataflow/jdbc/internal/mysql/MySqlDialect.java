package dev.dataflow.jdbc.internal.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.TargetFaults;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.MultiRowLoader;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TwoStepUpsert;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The dialect of MariaDB and MySQL, through either one's driver.
 *
 * @param offset where the sessions' zone stands now
 * @param largestPacket the server's max_allowed_packet
 */
public record MySqlDialect(boolean mariaDb, ZoneOffset offset, long largestPacket) implements JdbcDialect {
    /** Null, range, truncation, wrong value, no default and the like: errors, where the SQL mode is strict. */
    private static final Set<Integer> BENT_VALUE_WARNINGS =
            Set.of(1048, 1263, 1264, 1265, 1292, 1299, 1300, 1364, 1366, 1406);

    private static final Set<Integer> MISSING_PARENT = Set.of(1216, 1452);
    private static final Set<Integer> MIXED_COLLATIONS = Set.of(1267, 1270, 1271);

    /** More than a number, a date or the quotes around a text take in a statement. */
    private static final int BYTES_PER_VALUE = 100;

    /** The offsets that a session's zone can be set to. */
    private static final int LEAST_OFFSET_MINUTES = -(12 * 60 + 59);

    private static final int GREATEST_OFFSET_MINUTES = 13 * 60;

    public static MySqlDialect of(Connection connection) throws SQLException {
        String sql = "SELECT TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW()), @@max_allowed_packet";
        List<String> session = Statements.first(connection, sql, Statements::fields);
        int minutes = Integer.parseInt(session.get(0));
        return new MySqlDialect(
                connection.getMetaData().getDatabaseProductVersion().contains("MariaDB"),
                ZoneOffset.ofTotalSeconds(
                        60 * Math.max(LEAST_OFFSET_MINUTES, Math.min(GREATEST_OFFSET_MINUTES, minutes))),
                Long.parseLong(session.get(1)));
    }

    @Override
    public TypeSystem types() {
        return new MySqlTypes(mariaDb, offset);
    }

    @Override
    public TableCatalog catalog() {
        return new MySqlCatalog(this);
    }

    @Override
    public SideEffectCheck sideEffects() {
        return new MySqlSideEffects(mariaDb);
    }

    @Override
    public List<IdSequence> sequences(Connection connection, TableDefinition table) throws SQLException {
        return mariaDb ? MariaDbSequence.of(connection, table) : List.of();
    }

    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    /** The server takes no offset with a time, and an instant is kept in a DATETIME as UTC. */
    @Override
    public ReadSession reading(Connection connection, ReadSelection selection) {
        return new MySqlReading(
                connection,
                selection.hasInstantParameter() ? new MySqlDialect(mariaDb, ZoneOffset.UTC, largestPacket) : this);
    }

    @Override
    public Object sessionOf(Connection connection) throws SQLException {
        return Statements.texts(connection, "SELECT CONNECTION_ID()");
    }

    @Override
    public boolean updatesLatestRows(Connection connection) {
        return true;
    }

    @Override
    public boolean locksGaps() {
        return true;
    }

    @Override
    public ConnectionReset enter(
            Connection connection, TableDefinition table, List<TableColumn> columns, boolean writing)
            throws SQLException {
        return columns.stream().anyMatch(column -> column.type() == ColumnType.INSTANT)
                ? fixOffset(connection)
                : ConnectionReset.NOTHING;
    }

    /**
     * A TIMESTAMP is written and read in the session's zone, where an hour may come twice; at a fixed offset none does. It
     * is the zone's present one, so that a query, a default or a trigger gets from NOW() what it always does.
     */
    ConnectionReset fixOffset(Connection connection) throws SQLException {
        String zone = Statements.texts(connection, "SELECT @@session.time_zone").get(0);
        Statements.execute(
                connection, "SET time_zone = '%s'".formatted(offset.getId().replace("Z", "+00:00")));
        return () -> Statements.execute(connection, "SET time_zone = '%s'".formatted(zone));
    }

    @Override
    public String lockingClause() {
        return " FOR UPDATE";
    }

    @Override
    public boolean batchesReturnKeys() {
        return true;
    }

    @Override
    public RowLoader loader(LoadPlan load) {
        if (load.key().isEmpty()) {
            RowLoader statements = new MultiRowLoader(load, "");
            return LoadDataLoader.suits(load) ? new LoadDataLoader(load, statements) : statements;
        }
        if (!load.canInsert() || load.mayBreakAnotherKey()) {
            // ON DUPLICATE KEY answers to any unique key, and would then change a row that was not meant.
            return new TwoStepUpsert(load);
        }
        String assignments = load.updated().isEmpty()
                ? "%1$s = %1$s".formatted(load.key().get(0).sql())
                : TableColumn.join(load.updated(), ", ", column -> "%1$s = VALUES(%1$s)".formatted(column.sql()));
        return new MultiRowLoader(load, " ON DUPLICATE KEY UPDATE " + assignments);
    }

    @Override
    public boolean warnsOnly(Connection connection) throws SQLException {
        return !Statements.texts(connection, "SELECT @@session.sql_mode").get(0).contains("STRICT_");
    }

    /** MariaDB's driver sends any batch of inserts by a bulk command, which knows only VALUES. */
    @Override
    public boolean batchesInsertSelect() {
        return false;
    }

    @Override
    public void checkWarnings(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (BENT_VALUE_WARNINGS.contains(warning.getErrorCode())) {
                throw new SQLDataException(warning.getMessage(), "22000", warning.getErrorCode());
            }
        }
    }

    @Override
    public void checkSize(String sql, @Nullable Object[] values) throws SQLException {
        long rest = sql.length() + (long) BYTES_PER_VALUE * values.length;
        long length = 0;
        for (Object value : values) {
            length += value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0;
        }
        // No character takes more than three bytes, so most rows need no closer look.
        if (rest + 3 * length < largestPacket) {
            return;
        }
        long size = rest
                + Arrays.stream(values).mapToLong(MySqlDialect::escapedSize).sum();
        if (size >= largestPacket) {
            throw new SQLDataException(
                    "The row takes about %d bytes, and the server's max_allowed_packet is %d. Raise that, or shorten the row."
                            .formatted(size, largestPacket),
                    "22001");
        }
    }

    private static long escapedSize(@Nullable Object value) {
        byte[] bytes =
                value instanceof String text ? text.getBytes(UTF_8) : value instanceof byte[] raw ? raw : new byte[0];
        long size = bytes.length;
        for (byte b : bytes) {
            size += b == 0 || b == '\'' || b == '"' || b == '\\' ? 1 : 0;
        }
        return size;
    }

    @Override
    public boolean isTargetFault(SQLException failure) {
        return TargetFaults.isStandard(failure) || TargetFaults.isOfMySql(failure);
    }

    @Override
    public boolean isIncomparable(SQLException failure) {
        return isRowFault(failure) || MIXED_COLLATIONS.contains(failure.getErrorCode());
    }

    @Override
    public boolean isMissingParent(SQLException failure) {
        return MISSING_PARENT.contains(failure.getErrorCode());
    }
}
