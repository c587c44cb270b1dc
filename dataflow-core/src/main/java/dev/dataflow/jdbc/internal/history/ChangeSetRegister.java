package dev.dataflow.jdbc.internal.history;

import dev.dataflow.ChangeSet;
import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.value.JsonText;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The table that lists the change sets of one schema's tables. A set's state changes in the transaction that changes its rows. */
public final class ChangeSetRegister {
    /** How long a change set waits for a later attempt, or for a person. */
    static final Duration PATIENCE = Duration.ofDays(30);

    /** How long one is kept that only shows a dry run's changes, or that another job may yet have to notice. */
    static final Duration BRIEFLY = Duration.ofDays(1);

    private static final String NAME = "dataflow_change_sets";
    private static final Pattern WORK_TABLE = Pattern.compile("dataflow_stage_([0-9a-f]{16})_(rows|keys|diff)");
    private static final Pattern TOO_WIDE =
            Pattern.compile("(?i)row size too large|too many columns|at most \\d+ columns");
    private static final String COLUMNS = "id, job_id, job_slot, table_name, status, staged, started, ended, details";

    final DatabaseAccess database;
    final TableDefinition table;
    public final ChangeLog log;
    private final String sql;

    /** @param table the one whose change sets are asked for */
    public ChangeSetRegister(DatabaseAccess database, TableDefinition table) {
        this.database = database;
        this.table = table;
        this.log = new ChangeLog(database, table);
        this.sql = table.name().sibling(NAME).sql(table.dialect());
    }

    /** None if there is no such table, or nothing has ever been gathered beside it. */
    static Optional<ChangeSetRegister> beside(Connection connection, DatabaseAccess database, TableName name)
            throws SQLException {
        Optional<TableDefinition> table = JdbcDialect.of(connection).catalog().find(connection, name);
        ChangeSetRegister register = table.isEmpty() ? null : new ChangeSetRegister(database, table.get());
        return register != null && register.neighbours(connection).contains(NAME)
                ? Optional.of(register)
                : Optional.empty();
    }

    private List<String> neighbours(Connection connection) throws SQLException {
        return table.dialect().catalog().tables(connection, table.name().schema()).stream()
                .filter(name -> Objects.equals(name.schema(), table.name().schema()))
                .map(TableName::table)
                .toList();
    }

    /** Creates the two tables unless they are there. Another job may do so at the same moment. */
    void create() throws SQLException {
        JdbcDialect dialect = table.dialect();
        String number = dialect.types().typeToCreate(ColumnType.BIGINT, 0) + " NOT NULL";
        createUnlessThere(ChangeLog.NAME, log::create);
        createUnlessThere(
                NAME,
                connection -> Statements.execute(
                        connection,
                        "CREATE TABLE %s (id %2$s PRIMARY KEY, job_id %2$s, job_slot %2$s, table_name %3$s, status VARCHAR(16) NOT NULL, attempt %2$s, staged %2$s, started %2$s, ended %2$s, expires %2$s, details %4$s)"
                                .formatted(
                                        sql,
                                        number,
                                        dialect.types().typeToCreate(ColumnType.TEXT, 3),
                                        dialect.types().longText())));
    }

    /** Another user may have created the two tables. */
    void requireAccess() {
        try {
            database.look((connection, dialect) -> where(connection, "id = 0").size()
                    + log.between(connection, 0, 0, 0).size());
        } catch (SQLException e) {
            throw new DataflowException(
                    "The changes to the table '%s' are recorded in '%s' and '%s' beside it. Let this user select, insert, update and delete in both: %s"
                            .formatted(
                                    table, NAME, ChangeLog.NAME, table.dialect().reason(e)),
                    e);
        }
    }

    private void createUnlessThere(String name, DatabaseAccess.Change create) throws SQLException {
        DatabaseAccess.Work<Boolean> exists =
                (connection, dialect) -> neighbours(connection).contains(name);
        try {
            if (!database.look(exists)) {
                database.change(create);
            }
        } catch (SQLException e) {
            if (!database.look(exists)) {
                throw cannotCreate(table, e);
            }
        }
    }

    public static DataflowException cannotCreate(TableDefinition table, SQLException failure) {
        String reason = table.dialect().reason(failure);
        return new DataflowException(
                "The rows for the table '%s' are gathered in tables beside it, and those could not be created. %s, or use a plain insert or upsert: %s"
                        .formatted(
                                table,
                                TOO_WIDE.matcher(reason).find()
                                        ? "They have six more columns. Make some of its own smaller or fewer"
                                        : "Let this user create and drop tables in '%s'"
                                                .formatted(table.name().schema()),
                                reason),
                failure);
    }

    public static String workTable(long id, String part) {
        return "dataflow_stage_%016x_%s".formatted(id, part);
    }

    Optional<ChangeSetEntry> find(Connection connection, long id) throws SQLException {
        return where(connection, "id = ?", id).stream().findFirst();
    }

    /** Those of the table that meet the condition, oldest first. */
    List<ChangeSetEntry> ofTable(Connection connection, String condition, Object... parameters) throws SQLException {
        return where(
                connection,
                "table_name = ? AND " + condition,
                Stream.concat(Stream.of(table.name().table()), Stream.of(parameters))
                        .toArray());
    }

    private List<ChangeSetEntry> where(Connection connection, String condition, Object... parameters)
            throws SQLException {
        return Statements.query(
                connection,
                "SELECT %s FROM %s WHERE %s ORDER BY started, id".formatted(COLUMNS, sql, condition),
                row -> new ChangeSetEntry(
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        row.getString(4),
                        ChangeSet.State.valueOf(row.getString(5)),
                        row.getLong(6),
                        row.getLong(7),
                        row.getLong(8),
                        JsonText.MAPPER.readValue(row.getString(9), ChangeSetEntry.Details.class)),
                parameters);
    }

    /** A time that is later than any of the table's in this column, even if the clock has gone back. */
    long next(Connection connection, String column) throws SQLException {
        return Math.max(
                System.currentTimeMillis(),
                1
                        + Statements.first(
                                connection,
                                "SELECT max(%s) FROM %s WHERE table_name = ?".formatted(column, sql),
                                row -> row.getLong(1),
                                table.name().table()));
    }

    /** A value that differs once any other change set of the table has been applied. */
    public long lastApplied(Connection connection, long but) throws SQLException {
        return Statements.first(
                connection,
                "SELECT max(ended) FROM %s WHERE table_name = ? AND status = 'APPLIED' AND id <> ?".formatted(sql),
                row -> row.getLong(1),
                table.name().table(),
                but);
    }

    /** Enters the change set in the place of any with its id. Only the attempt with this token may then go on with it. */
    void put(Connection connection, ChangeSetEntry entry, long attempt, Duration patience) throws SQLException {
        // To delete a row that is not there locks a gap in InnoDB, over which two jobs that begin together deadlock.
        if (find(connection, entry.id()).isPresent()) {
            Statements.update(
                    connection, "DELETE FROM %s WHERE id = ? AND status <> 'APPLIED'".formatted(sql), entry.id());
        }
        Statements.update(
                connection,
                "INSERT INTO %s (%s, attempt, expires) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                        .formatted(sql, COLUMNS),
                entry.id(),
                entry.jobId(),
                entry.slot(),
                entry.table(),
                entry.state().name(),
                entry.staged(),
                entry.started(),
                entry.ended(),
                JsonText.write(entry.details()),
                attempt,
                after(patience));
    }

    /** Outside the job store, as a rule nothing comes after a crash. */
    static Duration patienceWith(long jobId) {
        return jobId == 0 ? BRIEFLY : PATIENCE;
    }

    static long after(Duration period) {
        return System.currentTimeMillis() + period.toMillis();
    }

    /** Changes a set that is still open, and says whether it was. */
    boolean updateOpen(Connection connection, long id, String assignments, String condition, Object... parameters)
            throws SQLException {
        return Statements.update(
                        connection,
                        "UPDATE %s SET %s WHERE %s AND id = %d AND status IN ('GATHERING', 'HELD')"
                                .formatted(sql, assignments, condition, id),
                        parameters)
                > 0;
    }

    void update(Connection connection, long id, String assignments, Object... parameters) throws SQLException {
        Statements.update(connection, "UPDATE %s SET %s WHERE id = %d".formatted(sql, assignments, id), parameters);
    }

    /** Forgets a change set with all its changes. */
    void forget(long id) throws SQLException {
        // The entry goes last, so that the next sweep finishes what a crash cuts off.
        database.change(connection -> update(connection, id, "status = 'CANCELLED', expires = 0"));
        dropWorkTables(id);
        log.delete(id);
        log.delete(-id);
        database.change(connection -> Statements.update(connection, "DELETE FROM %s WHERE id = ?".formatted(sql), id));
    }

    void dropWorkTables(long id) throws SQLException {
        drop(database.look((connection, dialect) -> neighbours(connection)), one -> one == id);
    }

    /** Forgets what has expired, and drops the tables that a crash has left, of any table in the schema. */
    void sweep() throws SQLException {
        for (ChangeSetEntry expired :
                database.look((connection, dialect) -> where(connection, "expires < ?", System.currentTimeMillis()))) {
            // A later attempt must find the mark for as long as one may come, but the old values go when their time is
            // up.
            long markEnds = expired.ended() + patienceWith(expired.jobId()).toMillis();
            if (expired.state() == ChangeSet.State.APPLIED && markEnds > System.currentTimeMillis()) {
                log.delete(expired.id(), 1, Long.MAX_VALUE);
                database.change(connection -> update(connection, expired.id(), "expires = ?", markEnds));
            } else {
                forget(expired.id());
            }
        }
        // In this order, since a set is entered before its tables are made.
        List<String> tables = database.look((connection, dialect) -> neighbours(connection));
        List<Long> open = database.look((connection, dialect) -> Statements.query(
                connection,
                "SELECT id FROM %s WHERE status IN ('GATHERING', 'HELD')".formatted(sql),
                row -> row.getLong(1)));
        drop(tables, id -> !open.contains(id));
    }

    private void drop(List<String> tables, LongPredicate ofSet) throws SQLException {
        for (String name : tables) {
            Matcher own = WORK_TABLE.matcher(name);
            try {
                if (own.matches() && ofSet.test(Long.parseUnsignedLong(own.group(1), 16))) {
                    database.change(connection -> Statements.execute(
                            connection,
                            "DROP TABLE " + table.name().sibling(name).sql(table.dialect())));
                }
            } catch (SQLException e) {
                // Another job's sweep may have been first.
                if (database.look((connection, dialect) -> neighbours(connection))
                        .contains(name)) {
                    throw e;
                }
            }
        }
    }
}
