package dev.dataflow.jdbc.internal;

import dev.dataflow.Batch;
import dev.dataflow.RejectedItemException;
import dev.dataflow.internal.Causes;
import dev.dataflow.internal.Faults;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns a database's error into the reason of a rejection, on one readable line. */
public final class RejectionReasons {
    private static final int LONGEST = 500;
    private static final Pattern NOISE = Pattern.compile(
            "(?s)^(ERROR: |\\(conn=\\d+\\) |Data truncation: |\\[SQLITE_\\w+] [^(]*\\((?=.*\\)$))|; SQL statement:.*| at row \\d+$");

    private static final Pattern BLANKS = Pattern.compile("[\\s\\p{Cntrl}]+");

    private RejectionReasons() {}

    public static String oneLine(Throwable failure) {
        String raw = Objects.toString(failure.getMessage(), failure.getClass().getSimpleName());
        String message = NOISE.matcher(raw).replaceAll("");
        if (raw.startsWith("[SQLITE_") && message.length() < raw.length()) {
            message = message.substring(0, message.length() - 1);
        }
        return tidy(message);
    }

    public static String tidy(String message) {
        return Faults.shorten(BLANKS.matcher(message.strip()).replaceAll(" "), LONGEST);
    }

    /** Rejects an item for this failure, in the database's words where it is the database's. */
    public static void reject(RowRejections rejections, int index, Exception failure, JdbcDialect dialect)
            throws Exception {
        if (failure instanceof ForeseenRefusal foreseen) {
            rejections.reject(index, String.valueOf(foreseen.getMessage()), foreseen.kind);
            return;
        }
        Optional<SQLException> refusal =
                failure instanceof RejectedItemException ? Optional.empty() : sqlCause(failure);
        if (refusal.isPresent()) {
            rejections.reject(index, dialect.reason(refusal.get()), causeOf(refusal.get(), dialect));
        } else if (Batch.isItemFault(failure)) {
            rejections.reject(
                    index,
                    Faults.describe(failure),
                    failure instanceof RejectedItemException ? Batch.Cause.INVALID : Batch.Cause.CONFLICT);
        } else {
            throw failure;
        }
    }

    /** The database's own error behind a failure, if there is one. */
    public static Optional<SQLException> sqlCause(Throwable failure) {
        return Causes.first(failure, SQLException.class)
                .map(sql -> sql instanceof BatchUpdateException && sql.getNextException() != null
                        ? sql.getNextException()
                        : sql);
    }

    public static Batch.Cause causeOf(SQLException refusal, JdbcDialect dialect) {
        return dialect.isMissingParent(refusal)
                ? Batch.Cause.MISSING_PARENT
                : SqlFaultClassifier.isAboutValues(refusal) ? Batch.Cause.INVALID : Batch.Cause.CONFLICT;
    }
}
