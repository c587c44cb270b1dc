package dev.dataflow.internal;

import dev.dataflow.DataflowException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Counts the connections that readers hold for a whole run. Once those are all that a pool has, a batch would wait for
 * one until the pool's timeout, since no reader ends before its batches are committed.
 */
public final class HeldConnections {
    private static final Map<Object, Integer> BY_POOL = Collections.synchronizedMap(new WeakHashMap<>());
    private static final @Nullable Class<?> HIKARI = hikari();

    private HeldConnections() {}

    /** Counts one until the result is run. */
    public static Runnable hold(DataSource dataSource) {
        Object pool = poolOf(dataSource);
        if (pool == null) {
            return () -> {};
        }
        BY_POOL.merge(pool, 1, Integer::sum);
        return () -> BY_POOL.computeIfPresent(pool, (any, held) -> held == 1 ? null : held - 1);
    }

    /** Fails at once where a batch could never get a connection. */
    public static void requireSpare(DataSource dataSource) {
        Object pool = BY_POOL.isEmpty() ? null : poolOf(dataSource);
        int held = pool == null ? 0 : BY_POOL.getOrDefault(pool, 0);
        if (pool != null && held > 0 && held >= sizeOf(pool)) {
            throw new DataflowException(("The connection pool is too small: its size is %d, and that many jobs are"
                            + " reading from it, so none can commit. Allow two connections for each job that runs at once,"
                            + " and one more (in Spring Boot, spring.datasource.hikari.maximum-pool-size).")
                    .formatted(sizeOf(pool)));
        }
    }

    private static @Nullable Object poolOf(DataSource dataSource) {
        try {
            return HIKARI != null && dataSource.isWrapperFor(HIKARI) ? dataSource.unwrap(HIKARI) : null;
        } catch (SQLException | RuntimeException cannotTell) {
            return null;
        }
    }

    private static int sizeOf(Object pool) {
        try {
            return (int) pool.getClass().getMethod("getMaximumPoolSize").invoke(pool);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static @Nullable Class<?> hikari() {
        try {
            return Class.forName("com.zaxxer.hikari.HikariDataSource");
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }
}
