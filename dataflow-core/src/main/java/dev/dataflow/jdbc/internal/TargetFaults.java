package dev.dataflow.jdbc.internal;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Errors that are never a row's fault, though they may hit only some rows. Any other is judged by trying rows apart. */
public final class TargetFaults {
    /** Connection, transaction state, login, schema, rollback, resources, locks, shutdown, system, foreign servers. */
    private static final Set<String> STATE_CLASSES =
            Set.of("08", "25", "28", "3D", "3F", "40", "53", "55", "57", "58", "HV");

    /** A missing right, table, column, function, setting or key; an exhausted sequence; damaged data; a timeout. */
    private static final Set<String> STATES = Set.of(
            "42501", "42P01", "42S02", "42703", "42S22", "42883", "42704", "42P10", "2200H", "XX001", "XX002", "HYT00",
            "70100");

    private static final Set<Integer> MYSQL = codes(
            new int[] {1044, 1142, 1143, 1227, 1370, 1449}, // rights
            new int[] {1052, 1305, 1356, 1412, 1442}, // a broken trigger or view
            new int[] {1205, 1206, 1290, 1836, 3024, 3572}, // locks, timeouts, read only
            new int[] {3, 1021, 1026, 1030, 1037, 1041, 1114, 1197, 1467, 4084}); // disk, memory, numbers run out

    /** A sequence has run out, input or output failed, read only, out of memory, rights, a concurrent update. */
    private static final Set<Integer> H2 = Set.of(90006, 90028, 90031, 90097, 90108, 90096, 90131);

    private static final Set<Integer> ORACLE = codes(
            new int[] {942, 1031, 1950, 4098}, // rights, a broken trigger
            new int[] {54, 60, 1013, 2049, 4021, 8177, 30006}, // locks, timeouts
            new int[] {257, 1536, 1652, 1653, 1654, 1683, 1688, 1691, 4030, 4031, 8004, 30036}); // space, numbers

    private static final Set<Integer> SQL_SERVER = codes(
            new int[] {207, 208, 229, 230, 3906}, // rights, a broken trigger, read only
            new int[] {1204, 1205, 1222, 3960}, // locks
            new int[] {701, 823, 824, 1101, 1105, 9002, 11728}); // memory, disk, numbers run out

    private TargetFaults() {}

    private static Set<Integer> codes(int[]... groups) {
        return Stream.of(groups).flatMapToInt(IntStream::of).boxed().collect(toSet());
    }

    public static boolean isStandard(SQLException failure) {
        String state = Objects.toString(failure.getSQLState(), "");
        // An error with neither a state nor a code is the driver's or the pool's, and no database's answer to a row.
        return (state.isEmpty() && failure.getErrorCode() == 0)
                || failure instanceof SQLTimeoutException
                || failure instanceof SQLRecoverableException
                || failure instanceof SQLTransactionRollbackException
                || failure.getCause() instanceof IOException
                || STATES.contains(state)
                || STATE_CLASSES.stream().anyMatch(state::startsWith);
    }

    public static boolean isOfMySql(SQLException failure) {
        return MYSQL.contains(failure.getErrorCode());
    }

    public static boolean isOfH2(SQLException failure) {
        return H2.contains(failure.getErrorCode());
    }

    /** The two use the same numbers for different errors, and only Oracle's messages say whose they are. */
    public static boolean isOfOracleOrSqlServer(SQLException failure) {
        boolean oracle = String.valueOf(failure.getMessage()).contains("ORA-");
        return (oracle ? ORACLE : SQL_SERVER).contains(failure.getErrorCode());
    }
}
