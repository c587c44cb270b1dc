package dev.dataflow.jdbc.internal.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the descriptions of tables from one run to the next, since looking one up costs a small job more than its rows do.
 * Each is used only while the database gives its {@link TableCatalog#stamp stamp}.
 */
public final class KnownTables {
    /** Not all changes show in a stamp: one of a role's members does not. */
    private static final long KEPT_NANOS = Duration.ofSeconds(1).toNanos();

    private static final int MOST_KEPT = 256;
    private static final Map<DataSource, Map<TableName, Known>> BY_SOURCE =
            Collections.synchronizedMap(new WeakHashMap<>());

    /** @param stamp null for a table that has been asked for just once */
    private record Known(@Nullable String stamp, TableDefinition table, long foundAt) {}

    private KnownTables() {}

    /** As {@link TableCatalog#find}. */
    public static Optional<TableDefinition> find(
            DataSource source, Connection connection, TableCatalog catalog, TableName typed) throws SQLException {
        Map<TableName, Known> tables = BY_SOURCE.computeIfAbsent(source, any -> new ConcurrentHashMap<>());
        long now = System.nanoTime();
        Known known = tables.get(typed);
        // First, so that a change during the look-up is noticed the next time.
        String stamp = known == null
                ? null
                : catalog.stamp(connection, typed, known.table).orElse(null);
        if (known != null && stamp != null && stamp.equals(known.stamp) && now - known.foundAt < KEPT_NANOS) {
            return Optional.of(known.table);
        }
        Optional<TableDefinition> found = catalog.find(connection, typed);
        if (tables.size() >= MOST_KEPT) {
            tables.clear();
        }
        found.ifPresentOrElse(
                table -> tables.put(
                        typed,
                        new Known(
                                known != null && known.table.shape().equals(table.shape()) ? stamp : null, table, now)),
                () -> tables.remove(typed));
        return found;
    }
}
