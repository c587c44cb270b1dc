package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a table drops without an error, on PostgreSQL and SQLite. A statement says only how many rows it
 * stored, so where some are missing, each gets a statement of its own. As a loader it upserts in that way at once.
 *
 * @param onConflict whether an upsert may use ON CONFLICT
 */
public record DroppedRows(LoadPlan load, boolean onConflict) implements RowLoader {
    /** Writes rows, and gives the number that the database says it added or changed. */
    public interface CountedWrite {
        long run() throws SQLException;
    }

    /** Does a write that should add or change one row for each of these indexes, and drops those for which it does not. */
    public void write(Connection connection, TypedRows rows, IntStream indexes, CountedWrite bulk) throws SQLException {
        if (!load.table().has(TableDefinition.Trait.DROPS_ROWS)) {
            bulk.run();
            return;
        }
        List<Integer> pending = indexes.boxed().toList();
        Savepoint before = connection.setSavepoint();
        if (stored(connection, bulk) < pending.size()) {
            connection.rollback(before);
            writeEach(connection, rows, pending).forEach(rows::drop);
        }
        connection.releaseSavepoint(before);
    }

    /** A row that was sent on to an inheriting table is in this one, though no statement counts it. */
    private long stored(Connection connection, CountedWrite write) throws SQLException {
        JdbcDialect dialect = load.dialect();
        long before = dialect.rowsAddedBelow(connection, load.table());
        return Math.max(write.run(), dialect.rowsAddedBelow(connection, load.table()) - before);
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        try (RowStatement unchanged = unchanged(connection, load)) {
            rows.writeChanged(connection, search, (from, to) -> {
                for (List<Integer> run : runsOfDistinctKeys(rows, from, to)) {
                    Set<Integer> there = new HashSet<>();
                    for (int index : run) {
                        if (unchanged.finds(values(rows, index))) {
                            there.add(index);
                        }
                    }
                    writeEach(connection, rows, run).stream()
                            .filter(index -> !there.contains(index))
                            .forEach(rows::drop);
                }
            });
        }
    }

    private List<List<Integer>> runsOfDistinctKeys(TypedRows rows, int from, int to) {
        List<List<Integer>> runs = new ArrayList<>();
        Set<Integer> hashes = new HashSet<>();
        rows.indexes(from, to).forEach(index -> {
            @Nullable Object[] values = values(rows, index);
            int hash = Arrays.deepHashCode(load.key().stream()
                    .map(part -> values[load.columns().indexOf(part)])
                    .toArray());
            if (runs.isEmpty() || hashes.contains(hash)) {
                runs.add(new ArrayList<>());
                hashes.clear();
            }
            hashes.add(hash);
            runs.get(runs.size() - 1).add(index);
        });
        return runs;
    }

    /** Whether the database holds this row already, exactly as an upsert would leave it. */
    public static boolean isUnchanged(Connection connection, LoadPlan load, @Nullable Object[] row)
            throws SQLException {
        try (RowStatement unchanged = unchanged(connection, load)) {
            return unchanged.finds(row);
        }
    }

    /** A query for the stored row, if the given one would leave it as it is. */
    private static RowStatement unchanged(Connection connection, LoadPlan load) throws SQLException {

        String sql = "SELECT 1 FROM %s WHERE %s".formatted(load.table().sql(), load.sameKey(load::placeholder));
        if (!load.updated().isEmpty()) {
            sql += " AND NOT (%s)".formatted(load.differs(load::placeholder).orElseThrow());
        }
        List<TableColumn> parameters = Stream.concat(load.sameKeyParameters().stream(), load.compared().stream())
                .toList();
        return new RowStatement(connection, sql, load, parameters);
    }

    /** Gives the indexes of the rows that were not stored. */
    private List<Integer> writeEach(Connection connection, TypedRows rows, List<Integer> indexes) throws SQLException {
        if (load.table().has(TableDefinition.Trait.INHERITED)) {
            List<Integer> missing = new ArrayList<>();
            for (int index : indexes) {
                List<@Nullable Object[]> one = Collections.singletonList(values(rows, index));
                if (stored(connection, () -> 1L - uncounted(connection, one).size()) == 0) {
                    missing.add(index);
                }
            }
            return missing;
        }
        IdentityHashMap<@Nullable Object[], Integer> indexOf = new IdentityHashMap<>();
        List<@Nullable Object[]> all = new ArrayList<>();
        for (int index : indexes) {
            @Nullable Object[] values = values(rows, index);
            indexOf.put(values, index);
            all.add(values);
        }
        return uncounted(connection, all).stream()
                .map(row -> requireNonNull(indexOf.get(row)))
                .toList();
    }

    private List<@Nullable Object[]> uncounted(Connection connection, List<@Nullable Object[]> rows)
            throws SQLException {
        if (load.key().isEmpty()) {
            return insertEach(connection, rows, "");
        }
        if (!onConflict) {
            return new TwoStepUpsert(load).writeCounting(connection, rows);
        }
        List<@Nullable Object[]> uncounted = insertEach(connection, rows, load.onConflict());
        if (uncounted.isEmpty() || load.updated().isEmpty()) {
            return uncounted;
        }
        // A trigger that tidies values may have made a row equal to the stored one. Such a row can be rewritten.
        Savepoint before = connection.setSavepoint();
        List<@Nullable Object[]> dropped = insertEach(connection, uncounted, load.onConflictAlways());
        connection.rollback(before);
        connection.releaseSavepoint(before);
        return dropped;
    }

    private List<@Nullable Object[]> insertEach(Connection connection, List<@Nullable Object[]> rows, String suffix)
            throws SQLException {
        // With VALUES, PostgreSQL's driver may join the statements, and lose their counts.
        String sql = "%s SELECT %s WHERE true%s".formatted(load.insertInto(), load.placeholders(), suffix);
        try (RowStatement insert = new RowStatement(connection, sql, load, load.columns())) {
            return insert.executeAll(rows);
        }
    }

    private static @Nullable Object[] values(TypedRows rows, int index) {
        return requireNonNull(rows.get(index)).values();
    }
}
