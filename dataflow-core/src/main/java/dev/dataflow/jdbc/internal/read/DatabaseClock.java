package dev.dataflow.jdbc.internal.read;

import dev.dataflow.RunContext;
import dev.dataflow.SourceObserver;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.standard.Vendor;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a source's database for its time, and for the zones in which it writes times that have none. */
public final class DatabaseClock {
    /**
     * The driver gives our session the JVM's zone, and other clients get that of the role, the database or the server.
     * Only a superuser could see the last, but initdb gives the log the same.
     */
    private static final String POSTGRES = """
            SELECT now() AT TIME ZONE 'UTC', LOCALTIMESTAMP, now() AT TIME ZONE COALESCE((
                SELECT split_part(setting, '=', 2) FROM pg_db_role_setting, unnest(setconfig) setting
                WHERE setting ILIKE 'timezone=%'
                    AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user))
                    AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
                ORDER BY setrole DESC, setdatabase DESC LIMIT 1), current_setting('log_timezone'))""";

    private static final String MYSQL = "SELECT UTC_TIMESTAMP(6), NOW(6)";
    private static final int QUARTER_HOUR = 900;

    private record Time(Instant now, List<ZoneOffset> offsets) {}

    private DatabaseClock() {}

    /** @param stated the zone in which the user says that times are written, whatever the database's is */
    public static void report(Connection connection, @Nullable ZoneId stated, SourceObserver watermark, RunContext run)
            throws SQLException {
        try {
            // SQLite has this machine's clock, and no zone.
            Time time = stated == null && isSqlite(connection) ? null : timeOf(connection);
            if (time != null) {
                watermark.clockShows(
                        time.now,
                        stated == null
                                ? time.offsets
                                : List.of(stated.getRules().getOffset(time.now)));
            }
        } catch (SQLException e) {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            run.notice("The database did not tell its time (%s), so the watermark goes by the job store's clock."
                    .formatted(RejectionReasons.oneLine(e)));
        }
    }

    /** The time, at the offset at which a default such as {@code now()} would write it on this connection. */
    public static OffsetDateTime now(Connection connection) throws SQLException {
        Time time = timeOf(connection);
        return time.now.atOffset(time.offsets.get(0));
    }

    private static boolean isSqlite(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals("SQLite");
    }

    private static Time timeOf(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "SQLite" -> new Time(Instant.now(), List.of(ZoneOffset.UTC));
            case "PostgreSQL" -> Statements.first(connection, POSTGRES, DatabaseClock::utcAndLocal);
            case "MariaDB", "MySQL" -> Statements.first(connection, MYSQL, DatabaseClock::utcAndLocal);
            default -> Statements.first(connection, timeQuery(Vendor.named(product)), DatabaseClock::local);
        };
    }

    private static String timeQuery(Vendor vendor) {
        return switch (vendor) {
            case DERBY, HSQLDB -> "VALUES CURRENT_TIMESTAMP";
            case ORACLE -> "SELECT SYSDATE FROM DUAL";
            case SQL_SERVER, OTHER -> "SELECT CURRENT_TIMESTAMP";
        };
    }

    private static Time utcAndLocal(ResultSet row) throws SQLException {
        LocalDateTime utc = row.getObject(1, LocalDateTime.class);
        List<ZoneOffset> offsets = new ArrayList<>();
        for (int column = 2; column <= row.getMetaData().getColumnCount(); column++) {
            offsets.add(offset(utc, row.getObject(column, LocalDateTime.class)));
        }
        return new Time(utc.toInstant(ZoneOffset.UTC), offsets);
    }

    /** Standard SQL has no way to ask for UTC, so the zone is what parts the local time from this machine's. */
    private static Time local(ResultSet row) throws SQLException {
        LocalDateTime local = row.getTimestamp(1).toLocalDateTime();
        ZoneOffset offset = offset(LocalDateTime.now(ZoneOffset.UTC), local);
        return new Time(local.toInstant(offset), List.of(offset));
    }

    private static ZoneOffset offset(LocalDateTime utc, LocalDateTime local) {
        long seconds = Math.round(Duration.between(utc, local).toSeconds() / (double) QUARTER_HOUR) * QUARTER_HOUR;
        return Math.abs(seconds) > ZoneOffset.MAX.getTotalSeconds()
                ? ZoneOffset.UTC
                : ZoneOffset.ofTotalSeconds((int) seconds);
    }
}
