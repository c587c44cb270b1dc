package dev.dataflow.jdbc.internal.postgres;

import static java.util.stream.Collectors.joining;

import dev.dataflow.internal.EncodedRow;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.DroppedRows;
import dev.dataflow.jdbc.internal.load.KeyHashes;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TypedRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Upserts on PostgreSQL: COPY into a temporary table that ends with the batch, then set-based statements from it. */
final class StagedUpsert implements RowLoader {
    private static final TableName STAGE_NAME = new TableName("pg_temp", "dataflow_upsert");
    private static final String STAGE = STAGE_NAME.toString();
    private static final String INDEX = CopyIntoTable.INDEX;

    /** Any other join would read the whole target for each batch, and compiling takes longer than running. */
    private static final List<String> PLANNER_SETTINGS = List.of("enable_hashjoin", "enable_mergejoin", "jit");

    /** Below this, a staging table costs more than it saves. */
    private static final int FEWEST_ROWS = 32;

    private final RowLoader few;
    private final LoadPlan load;
    private final boolean onConflict;
    private final CopyIntoTable copy;
    private final RefusalSearch copySearch;
    private final DroppedRows dropped;
    private final ConstraintScreen screen;
    private volatile boolean mostlyChanged;

    StagedUpsert(LoadPlan load, boolean onConflict, RowLoader few) {

        this.few = few;
        this.screen = new ConstraintScreen(load);
        this.load = load;
        this.onConflict = onConflict;
        this.copy = CopyIntoTable.numbered(STAGE_NAME, load.columns());
        this.dropped = new DroppedRows(load, onConflict);
        this.copySearch = new RefusalSearch(load.dialect());
    }

    @Override
    public void pack(@Nullable Object[] values, int from, int to, CopyBuffer into) {
        copy.pack(values, from, to, into);
    }

    @Override
    public byte @Nullable [] packedAlready(EncodedRow row) {
        return copy.packedAlready(row);
    }

    @Override
    public boolean overlaps() {
        return true;
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        if (rows.size() < FEWEST_ROWS) {
            rows.awaitTurn();
            few.load(connection, rows, search);
            return;
        }
        Statements.execute(
                connection,
                CopyIntoTable.createNumbered(STAGE_NAME, load) + PostgresKeys.setting(PLANNER_SETTINGS, "off"));
        copy.load(connection, rows, copySearch);
        int[] previous = previousWithSameKey(connection, rows);
        screen.write(connection, rows, search, new RefusalSearch.Attempt() {
            private boolean indexed;

            @Override
            public boolean prepare(int from, int to) throws SQLException {
                if (!indexed && (to - from < rows.size() || endOfDistinct(previous, from, to) < to)) {
                    Statements.execute(connection, "CREATE INDEX ON %s (%s)".formatted(STAGE, INDEX));
                    indexed = true;
                    return true;
                }
                return false;
            }

            @Override
            public void write(int from, int to) throws SQLException {
                // A statement can change a row only once, so a repeated key starts the next one.
                for (int start = from, end; start < to; start = end) {
                    end = endOfDistinct(previous, start, to);
                    merge(connection, rows, start, end);
                }
            }
        });
        Statements.execute(connection, "DROP TABLE " + STAGE + ";" + PostgresKeys.setting(PLANNER_SETTINGS, "DEFAULT"));
    }

    /** For each row, the index of the last one before it with the same key, or -1. Only the database knows what is same. */
    private int[] previousWithSameKey(Connection connection, TypedRows rows) throws SQLException {
        int[] previous = new int[rows.size()];
        Arrays.fill(previous, -1);
        if (rows.distinctKeys().isPresent()) {
            return previous;
        }
        String sql = """
                SELECT * FROM (SELECT %1$s, lag(%1$s) OVER (PARTITION BY %2$s ORDER BY %1$s) AS previous FROM %3$s) s
                WHERE previous IS NOT NULL AND EXISTS (SELECT FROM %3$s GROUP BY %2$s HAVING count(*) > 1)""".formatted(INDEX, TableColumn.list(load.key()), STAGE);
        Statements.query(connection, sql, row -> previous[row.getInt(1)] = row.getInt(2));
        return previous;
    }

    private static int endOfDistinct(int[] previous, int from, int to) {
        int end = from + 1;
        while (end < to && previous[end] < from) {
            end++;
        }
        return end;
    }

    /** The condition for the target's rows in the range of the keys, if it is little wider than their number; else empty. */
    private String denseRange(TypedRows rows) {
        KeyHashes keys = rows.distinctKeys().orElse(null);
        TableColumn key = rows.layout().wholeKey().orElse(null);
        if (keys == null || key == null || !rows.layout().isOrderFree()) {
            return "";
        }
        return Long.compareUnsigned(keys.greatest() - keys.least(), 2L * rows.size()) < 0
                ? " AND %s BETWEEN %s AND %s".formatted(load.stored(key), keys.least(), keys.greatest())
                : "";
    }

    private void merge(Connection connection, TypedRows rows, int from, int to) throws SQLException {
        List<Integer> all = rows.indexes(from, to).boxed().toList();
        if (all.isEmpty()) {
            return;
        }
        // A trigger that tidies what is inserted must see the updates too, as it does under ON CONFLICT.
        boolean updates =
                !load.updated().isEmpty() && !(onConflict && load.table().has(TableDefinition.Trait.TRIGGERS));
        Set<Integer> updated = new HashSet<>();
        if (mostlyChanged && updates && onConflict) {
            // Looking first would find most rows twice.
            updated.addAll(Statements.query(
                    connection, update(all) + " RETURNING " + STAGE + "." + INDEX, row -> row.getInt(1)));
        }
        all.forEach(index -> rows.exists(index, updated.contains(index)));
        Map<Integer, Boolean> pending = lookFor(
                connection,
                all.stream().filter(index -> !updated.contains(index)).toList(),
                to - from == rows.size() ? denseRange(rows) : "");
        List<Integer> changed = new ArrayList<>();
        List<Integer> fresh = new ArrayList<>();
        pending.forEach((index, exists) -> (exists ? changed : fresh).add(index));
        changed.forEach(index -> rows.exists(index, /* changed= */ true));
        fresh.forEach(rows::isNew);
        mostlyChanged = 2 * (updated.size() + changed.size()) > all.size();
        dropped.write(connection, rows, pending.keySet().stream().mapToInt(Integer::intValue), () -> {
            // ON CONFLICT would use up an id for each row that it updates.
            long count = updates && !changed.isEmpty() ? Statements.update(connection, update(changed)) : 0;
            // A row that was not updated may have been deleted meanwhile.
            List<Integer> rest = count == changed.size() ? fresh : List.copyOf(pending.keySet());
            if (rest.isEmpty()) {
                return count;
            }
            rows.awaitTurn();
            return count + Statements.update(connection, insert(rest));
        });
    }

    /** Those of the rows that are new or changed, in order, each with whether it exists. */
    private Map<Integer, Boolean> lookFor(Connection connection, List<Integer> indexes, String denseRange)
            throws SQLException {
        Map<Integer, Boolean> pending = new TreeMap<>();
        if (indexes.isEmpty()) {
            return pending;
        }
        String sql = "SELECT %s, %s IS NOT NULL FROM %s LEFT JOIN %s ON %s%s WHERE %s AND (%2$s IS NULL OR %s)"
                .formatted(
                        INDEX,
                        load.stored(load.key().get(0)),
                        STAGE,
                        load.table().sql(),
                        load.sameKey(StagedUpsert::given),
                        denseRange,
                        among(indexes),
                        differs());
        // One scan of a range costs half as much as finding each of its rows.
        if (!denseRange.isEmpty()) {
            Statements.execute(connection, "SET LOCAL enable_hashjoin TO on; SET LOCAL enable_nestloop TO off");
        }
        try (Statement statement = connection.createStatement()) {
            Statements.all(statement.executeQuery(sql), row -> pending.put(row.getInt(1), row.getBoolean(2)) == null);
        }
        if (!denseRange.isEmpty()) {
            Statements.execute(connection, "SET LOCAL enable_hashjoin TO off; SET LOCAL enable_nestloop TO DEFAULT");
        }
        return pending;
    }

    private String update(List<Integer> indexes) {
        return "%s FROM %s WHERE %s AND %s AND %s"
                .formatted(
                        load.update(StagedUpsert::given),
                        STAGE,
                        among(indexes),
                        load.sameKey(StagedUpsert::given),
                        differs());
    }

    private String insert(List<Integer> indexes) {
        String unlessThere = " AND NOT EXISTS (SELECT FROM %s WHERE %s)"
                .formatted(load.table().sql(), load.sameKey(StagedUpsert::given));
        return "%s SELECT %s FROM %s WHERE %s%s"
                .formatted(
                        load.insertInto(),
                        TableColumn.list(load.columns()),
                        STAGE,
                        among(indexes),
                        onConflict ? load.onConflict() : unlessThere);
    }

    /** The condition for the staged rows with these indexes, which rise. */
    private static String among(List<Integer> indexes) {
        int first = indexes.get(0);
        int last = indexes.get(indexes.size() - 1);
        String range = "%s.%s BETWEEN %s AND %s".formatted(STAGE, INDEX, first, last);
        return last - first + 1 == indexes.size()
                ? range
                : indexes.stream()
                        .map(String::valueOf)
                        .collect(joining(",", range + " AND " + INDEX + " = ANY ('{", "}')"));
    }

    private String differs() {
        return load.updated().isEmpty()
                ? "false"
                : load.differs(StagedUpsert::given).orElseThrow();
    }

    private static String given(TableColumn column) {
        return STAGE + "." + column.sql();
    }
}
