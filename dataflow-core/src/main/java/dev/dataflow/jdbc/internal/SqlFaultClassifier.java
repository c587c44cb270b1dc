package dev.dataflow.jdbc.internal;

import dev.dataflow.FaultClassifier;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells from an SQL error's state and code whether it is about one row, may pass, or neither. */
public final class SqlFaultClassifier implements FaultClassifier {
    /** Data exceptions, constraints, views with a check option, triggers that signal, and values that are too big. */
    private static final Set<String> ROW_STATE_CLASSES = Set.of("22", "23", "44", "45");

    private static final Set<String> ROW_STATES = Set.of("P0001", "54000");

    /** MariaDB and MySQL report these under general states: truncated, no default, wrong value, no partition, check violated. */
    private static final Set<Integer> MYSQL_ROW_ERRORS = Set.of(1265, 1364, 1366, 1526, 3819);

    /** Under the states of bad rows, but not about one: PostgreSQL's exhausted sequence, MariaDB's ambiguous column. */
    private static final String SEQUENCE_EXHAUSTED = "2200H";

    private static final int MYSQL_AMBIGUOUS_COLUMN = 1052;

    /** SQLite has no states. TOOBIG, CONSTRAINT and MISMATCH; BUSY and LOCKED. */
    private static final Set<Integer> SQLITE_ROW_ERRORS = Set.of(18, 19, 20);

    private static final Set<Integer> SQLITE_TRANSIENT_ERRORS = Set.of(5, 6);

    /** Connection faults, rollbacks such as deadlocks; PostgreSQL shutting down, starting, full, or timing out. */
    private static final Set<String> TRANSIENT_STATE_CLASSES = Set.of("08", "40");

    private static final Set<String> TRANSIENT_STATES = Set.of("57P01", "57P02", "57P03", "53300", "55P03", "57014");

    /** A missing value and a broken check: in the standard, in H2, and by their codes in MariaDB and MySQL. */
    private static final Set<String> VALUE_STATES = Set.of("23502", "23513", "23514");

    private static final Set<Integer> MYSQL_VALUE_ERRORS = Set.of(1048, 3819, 4025);

    @Override
    public @Nullable Fault classify(Throwable exception) {
        if (!(exception instanceof SQLException sql)) {
            return null;
        }
        return isAboutRow(sql) ? Fault.ITEM : passes(sql) ? Fault.TRANSIENT : Fault.PERMANENT;
    }

    /** Whether a row would be refused whatever other rows there are. */
    static boolean isAboutValues(SQLException failure) {
        return isSqlite(failure)
                ? String.valueOf(failure.getMessage()).matches("(?s)\\[SQLITE_CONSTRAINT_(CHECK|NOTNULL)].*")
                : hasState(failure, Set.of("22"), VALUE_STATES) || MYSQL_VALUE_ERRORS.contains(failure.getErrorCode());
    }

    private static boolean passes(SQLException failure) {
        return failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || hasState(failure, TRANSIENT_STATE_CLASSES, TRANSIENT_STATES)
                || (isSqlite(failure) && SQLITE_TRANSIENT_ERRORS.contains(failure.getErrorCode()));
    }

    private static boolean isAboutRow(SQLException failure) {
        if (isSqlite(failure)) {
            return SQLITE_ROW_ERRORS.contains(failure.getErrorCode());
        }
        if (SEQUENCE_EXHAUSTED.equals(failure.getSQLState()) || failure.getErrorCode() == MYSQL_AMBIGUOUS_COLUMN) {
            return false;
        }
        return hasState(failure, ROW_STATE_CLASSES, ROW_STATES)
                || (hasState(failure, Set.of("01", "HY"), Set.of())
                        && MYSQL_ROW_ERRORS.contains(failure.getErrorCode()));
    }

    private static boolean hasState(SQLException failure, Set<String> classes, Set<String> states) {
        String state = failure.getSQLState();
        return state != null
                && state.length() == 5
                && (classes.contains(state.substring(0, 2)) || states.contains(state));
    }

    private static boolean isSqlite(SQLException failure) {
        return failure.getClass().getName().startsWith("org.sqlite.");
    }
}
