package dev.dataflow.runtime.internal.database;

import dev.dataflow.internal.Passwords;
import dev.dataflow.job.StoreException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.Set;

/** Words a driver's failures as {@link StoreException}s, and tells which of them may pass. */
final class StoreFailures {
    /** PostgreSQL's states for a session that was ended, or a server that is going down, coming up or full. */
    private static final Set<String> OUTAGE_STATES = Set.of("57P01", "57P02", "57P03", "53300");

    /** Its states for the timeouts on locks, statements, transactions and idle sessions. */
    private static final Set<String> TIMEOUT_STATES = Set.of("55P03", "57014", "25P03", "25P04", "57P05");

    /** Not the whole class 40, in which 40003 leaves open whether the work was done. */
    private static final Set<String> ROLLED_BACK_STATES = Set.of("40001", "40P01");

    private static final int MARIADB_CONNECTION_KILLED = 1927;
    private static final int MARIADB_LOCK_WAIT_TIMEOUT = 1205;

    private StoreFailures() {}

    static StoreException unreachable(Exception cause) {
        // A pool says only that it waited; its cause says why.
        Throwable telling = cause instanceof SQLTransientException && cause.getCause() instanceof SQLException reason
                ? reason
                : cause;
        return new StoreException(
                "Cannot connect to the job store's database: %s. Check that it is running, and the data source's URL (in Spring Boot, spring.datasource.url)."
                        .formatted(sentence(telling)),
                cause,
                true);
    }

    static StoreException of(SQLException cause) {
        String state = Objects.requireNonNullElse(cause.getSQLState(), "");
        boolean passing = cause instanceof SQLTransientException
                || cause instanceof SQLRecoverableException
                || state.startsWith("08")
                || isDeadlock(cause)
                || OUTAGE_STATES.contains(state)
                || TIMEOUT_STATES.contains(state)
                || cause.getErrorCode() == MARIADB_CONNECTION_KILLED
                || cause.getErrorCode() == MARIADB_LOCK_WAIT_TIMEOUT;
        return new StoreException("The job store's database failed: %s.".formatted(sentence(cause)), cause, passing);
    }

    private static String sentence(Throwable cause) {
        return Passwords.hide(String.valueOf(cause.getMessage())).strip().replaceFirst("\\.$", "");
    }

    private static boolean isDeadlock(SQLException failure) {
        return ROLLED_BACK_STATES.contains(String.valueOf(failure.getSQLState()));
    }

    /** Whether the database rolled the transaction back in favour of another. */
    static boolean isDeadlock(StoreException failure) {
        return failure.getCause() instanceof SQLException cause && isDeadlock(cause);
    }
}
