package dev.dataflow.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.TransientException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedByInterruptException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells a fault of one item from a passing fault and from a fault of the source or the target. */
public final class Faults {
    private static final int MAX_CAUSES = 20;
    private static final int MAX_DESCRIPTION = 2_000;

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

    /** Spring's exceptions that carry no telling cause; named, because this module does not depend on Spring. */
    private static final Set<String> TRANSIENT_CLASS_NAMES = Set.of(
            "TransientDataAccessException",
            "RecoverableDataAccessException",
            "ResourceAccessException",
            "HttpServerErrorException",
            "TooManyRequests",
            "ServiceUnavailable",
            "BadGateway");

    private Faults() {}

    public static boolean rejectsInStep(Throwable failure) {
        return isRejection(failure)
                || !(isTransient(failure)
                        || isInterruption(failure)
                        || anyCause(failure, cause -> cause instanceof DataflowException || cause instanceof Error)
                        || sqlCause(failure).filter(sql -> !isAboutRow(sql)).isPresent());
    }

    public static boolean rejectsInWriter(Throwable failure) {
        return isRejection(failure) || (rejectsInStep(failure) && !anyCause(failure, IOException.class::isInstance));
    }

    public static boolean isTransient(Throwable failure) {
        return !isRejection(failure)
                && !isInterruption(failure)
                && sqlCause(failure).filter(Faults::isAboutRow).isEmpty()
                && anyCause(failure, Faults::passes);
    }

    /** Whether a call is known to have had no effect. */
    public static boolean neverHappened(Throwable failure) {
        return !isRejection(failure)
                && anyCause(
                        failure,
                        cause -> cause instanceof TransientException
                                || cause instanceof ConnectException
                                || cause instanceof UnknownHostException);
    }

    public static boolean isFatal(Throwable failure) {
        return unwrap(failure) instanceof DataflowException;
    }

    public static boolean isInterruption(Throwable failure) {
        return Thread.currentThread().isInterrupted()
                || anyCause(
                        failure,
                        cause -> cause instanceof InterruptedException
                                || cause instanceof ClosedByInterruptException
                                || (cause instanceof InterruptedIOException && !isTimeout(cause)));
    }

    /** A bounded text for people, with the exception's class only where the message alone would say too little. */
    public static String describe(Throwable thrown) {
        Throwable failure = unwrap(thrown);
        String message = failure.getMessage();
        String kind = failure.getClass().getSimpleName();
        if (message == null || message.isBlank()) {
            return kind;
        }
        boolean speaksForItself = failure instanceof DataflowException
                || failure instanceof RejectedItemException
                || failure instanceof TransientException
                || failure instanceof SQLException
                || failure.getClass() == IllegalArgumentException.class
                || failure.getClass() == IllegalStateException.class;
        return shorten(speaksForItself ? message : kind + ": " + message);
    }

    public static String shorten(String text) {
        if (text.length() <= MAX_DESCRIPTION) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(MAX_DESCRIPTION + 1, -1)) + "…";
    }

    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapper = failure instanceof CompletionException
                || failure instanceof ExecutionException
                || failure instanceof UncheckedIOException;
        return wrapper && cause != null ? unwrap(cause) : failure;
    }

    private static boolean isRejection(Throwable failure) {
        return unwrap(failure) instanceof RejectedItemException;
    }

    private static boolean passes(Throwable cause) {
        if (cause instanceof SQLException sql) {
            return sql instanceof SQLTransientException
                    || sql instanceof SQLRecoverableException
                    || hasState(sql, TRANSIENT_STATE_CLASSES, TRANSIENT_STATES)
                    || (isSqlite(sql) && SQLITE_TRANSIENT_ERRORS.contains(sql.getErrorCode()));
        }
        return cause instanceof TransientException
                || cause instanceof SocketException
                || cause instanceof UnknownHostException
                || isTimeout(cause)
                || isLostHttpConnection(cause)
                || Stream.<Class<?>>iterate(cause.getClass(), Objects::nonNull, Class::getSuperclass)
                        .anyMatch(type -> TRANSIENT_CLASS_NAMES.contains(type.getSimpleName()));
    }

    private static boolean isTimeout(Throwable cause) {
        return cause instanceof SocketTimeoutException
                || cause.getClass().getSimpleName().endsWith("TimeoutException");
    }

    /** The JDK's client reports a connection that closed early as a bare IOException. */
    private static boolean isLostHttpConnection(Throwable cause) {
        StackTraceElement[] trace = cause instanceof IOException ? cause.getStackTrace() : new StackTraceElement[0];
        return trace.length > 0 && "java.net.http".equals(trace[0].getModuleName());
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

    private static Optional<SQLException> sqlCause(Throwable failure) {
        return causes(failure)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .findFirst();
    }

    private static boolean anyCause(Throwable failure, Predicate<Throwable> test) {
        return causes(failure).anyMatch(test);
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }
}
