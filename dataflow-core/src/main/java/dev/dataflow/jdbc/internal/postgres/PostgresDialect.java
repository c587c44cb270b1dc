package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.Batch;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.DroppedRows;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.MultiRowLoader;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TwoStepUpsert;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The dialect of PostgreSQL, through its own driver. */
public final class PostgresDialect implements JdbcDialect {

    private static final String DEFERRED = PostgresCatalog.OWN_TABLES + """
            SELECT DISTINCT format('%s.%I', connamespace::regnamespace, conname) FROM own, pg_constraint
            WHERE conrelid = ANY (tables) AND condeferred AND has_schema_privilege(connamespace, 'USAGE')""";

    private static final String ADDED_BELOW = """
            WITH RECURSIVE below(child) AS (
                SELECT inhrelid FROM pg_inherits WHERE inhparent = ?::regclass
                UNION SELECT inhrelid FROM below JOIN pg_inherits ON inhparent = child)
            SELECT sum(pg_stat_get_xact_tuples_inserted(child)) FROM below""";

    @Override
    public TypeSystem types() {
        return new PostgresTypes();
    }

    @Override
    public TableCatalog catalog() {
        return new PostgresCatalog(this);
    }

    @Override
    public ReadSession reading(Connection connection, ReadSelection selection) {
        return new PostgresReading(connection, this);
    }

    @Override
    public SideEffectCheck sideEffects() {
        return new PostgresSideEffects();
    }

    @Override
    public List<IdSequence> sequences(Connection connection, TableDefinition table) throws SQLException {
        return PostgresSequence.of(connection, table);
    }

    @Override
    public boolean createsInTransaction() {
        return true;
    }

    @Override
    public void lockAgainstWriters(Connection connection, TableDefinition table) throws SQLException {
        Statements.execute(connection, "LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE".formatted(table.sql()));
    }

    @Override
    public Object sessionOf(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class);
    }

    @Override
    public ConnectionReset enter(
            Connection connection, TableDefinition table, List<TableColumn> columns, boolean writing)
            throws SQLException {
        List<String> deferred = writing && table.has(TableDefinition.Trait.DEFERRED_CONSTRAINTS)
                ? Statements.texts(connection, DEFERRED, table.sql())
                : List.of();
        if (!deferred.isEmpty()) {
            // At the commit, one bad row would cost the whole batch. The setting ends with the transaction.
            Statements.execute(connection, "SET CONSTRAINTS %s IMMEDIATE".formatted(String.join(", ", deferred)));
        }
        return ConnectionReset.NOTHING;
    }

    @Override
    public String lockingClause() {
        return " FOR NO KEY UPDATE";
    }

    @Override
    public boolean batchesReturnKeys() {
        return true;
    }

    @Override
    public List<SqlQuery> anyKey(TableDefinition table, List<TableColumn> key, List<RowKey> keys) {
        return PostgresKeys.anyOf(table, key, keys);
    }

    @Override
    public ConnectionReset preferIndexes(Connection connection, TableDefinition table, List<TableColumn> key, int keys)
            throws SQLException {
        return PostgresKeys.preferIndexes(connection, table, key, keys);
    }

    @Override
    public RowLoader loader(LoadPlan load) {
        return RoundTripLoader.around(fastestLoader(load), load);
    }

    private RowLoader fastestLoader(LoadPlan load) {
        boolean statementsOnly = load.table().has(TableDefinition.Trait.STATEMENTS_ONLY);
        if (load.key().isEmpty()) {
            return statementsOnly ? new MultiRowLoader(load, "") : new CopyIntoTable(load);
        }
        // ON CONFLICT knows no rules, and takes each key only once in a statement. By an index with a collation of its
        // own, it would change a row whose key the column itself holds to be another.
        boolean onConflict = load.canInsert()
                && !statementsOnly
                && !load.table().has(TableDefinition.Trait.NO_ON_CONFLICT)
                && load.collatedKey().isEmpty();
        RowLoader few;
        if (load.table().has(TableDefinition.Trait.DROPS_ROWS)) {
            few = new DroppedRows(load, onConflict);
        } else {
            few = onConflict ? new MultiRowLoader(load, load.onConflict(), 1) : new TwoStepUpsert(load);
        }
        return load.table().has(TableDefinition.Trait.NO_TEMPORARY_TABLES)
                ? few
                : new StagedUpsert(load, onConflict, few);
    }

    @Override
    public boolean isRowFault(Exception failure) {
        // A row that breaks a security policy has the state of any other lack of privilege.
        return Batch.isItemFault(failure)
                || serverError(failure)
                        .filter(error -> "ExecWithCheckOptions".equals(error.getRoutine()))
                        .isPresent();
    }

    @Override
    public boolean mayComeFromTrigger(Exception failure, TableDefinition table) {
        // In any language, an error's context names that of the function in which it arose.
        return serverError(failure)
                .map(ServerErrorMessage::getWhere)
                .filter(context -> context.contains("PL/") || context.contains("SQL"))
                .isPresent();
    }

    @Override
    public void runDeferredTriggers(Connection connection) throws SQLException {
        Statements.execute(connection, "SET CONSTRAINTS ALL IMMEDIATE");
    }

    @Override
    public boolean isMissingParent(SQLException failure) {
        // A parent that still has children has the same state.
        return JdbcDialect.super.isMissingParent(failure) && !reason(failure).startsWith("update or delete");
    }

    @Override
    public long rowsAddedBelow(Connection connection, TableDefinition table) throws SQLException {
        return table.has(TableDefinition.Trait.INHERITED)
                ? Statements.first(connection, ADDED_BELOW, row -> row.getLong(1), table.sql())
                : 0;
    }

    @Override
    public String reason(SQLException failure) {
        return serverError(failure)
                .map(error -> {
                    String detail = error.getDetail();
                    // The detail of these two repeats the whole row, which the rejection has anyway.
                    boolean telling =
                            detail != null && !Set.of("23502", "23514").contains(failure.getSQLState());
                    return RejectionReasons.tidy(error.getMessage() + (telling ? ": " + detail : ""));
                })
                .orElseGet(() -> RejectionReasons.oneLine(failure));
    }

    static Optional<ServerErrorMessage> serverError(Exception failure) {
        return RejectionReasons.sqlCause(failure)
                .filter(PSQLException.class::isInstance)
                .map(sql -> ((PSQLException) sql).getServerErrorMessage());
    }

    @Override
    public void readyForJoins(Connection connection, TableDefinition table, List<TableColumn> key) throws SQLException {
        Statements.execute(
                connection,
                "SET LOCAL default_statistics_target TO 10; ANALYZE %s (%s, dataflow_kind)"
                        .formatted(table.sql(), TableColumn.list(key)));
    }

    @Override
    public void analyze(Connection connection, TableDefinition table, String column) throws SQLException {
        Statements.execute(connection, "ANALYZE %s (%s)".formatted(table.sql(), column));
    }

    /** Compiling them takes longer than it saves, and with the default 4 MB both sides of a join are written to disk. */
    @Override
    public void beginLargeJoins(Connection connection) throws SQLException {
        Statements.execute(connection, """
    SELECT set_config('jit', 'off', true), set_config('work_mem', greatest(setting::int, 65536)::text, true)
    FROM pg_settings WHERE name = 'work_mem'""");
    }
}
