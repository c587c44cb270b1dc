package dev.dataflow.jdbc.internal.postgres;

import static java.util.stream.Collectors.joining;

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
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Upserts on PostgreSQL: COPY into a temporary table that ends with the batch, then set-based statements from it. */
final class StagedUpsert implements RowLoader {
    private static final TableName STAGE_NAME = new TableName("pg_temp", "dataflow_upsert");
    private static final String STAGE = STAGE_NAME.toString();
    private static final String INDEX = "dataflow_index";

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
    private volatile boolean mostlyChanged;

    StagedUpsert(LoadPlan load, boolean onConflict, RowLoader few) {

        this.few = few;
        this.load = load;
        this.onConflict = onConflict;
        this.copy = CopyIntoTable.numbered(STAGE_NAME, load.columns());
        this.dropped = new DroppedRows(load, onConflict);
        this.copySearch = new RefusalSearch(load.dialect());
    }

    @Override
    public void pack(@Nullable Object[] values, CopyBuffer into) {
        copy.pack(values, into);
    }

    @Override
    public boolean overlaps() {
        return true;
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        if (rows.size() < FEWEST_ROWS) {
            few.load(connection, rows, search);
            return;
        }
        String create = "CREATE TEMPORARY TABLE %s ON COMMIT DROP AS SELECT %s, 0 AS %s FROM %s WITH NO DATA;"
                .formatted(
                        STAGE,
                        TableColumn.list(load.columns()),
                        INDEX,
                        load.table().sql());
        Statements.execute(connection, create + planner("off"));
        copy.load(connection, rows, copySearch);
        int[] previous = previousWithSameKey(connection, rows);
        rows.write(connection, search, new RefusalSearch.Attempt() {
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
        Statements.execute(
                connection, "DROP TABLE " + STAGE + ";" + planner("DEFAULT") + ";SET LOCAL enable_nestloop TO DEFAULT");
    }

    private static String planner(String value) {
        return PLANNER_SETTINGS.stream()
                .map(setting -> "SET LOCAL %s TO %s".formatted(setting, value))
                .collect(joining(";"));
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
        String inRange = "%s.%s BETWEEN %s AND %s".formatted(STAGE, INDEX, from, to - 1);
        List<Integer> pending = load.table().has(TableDefinition.Trait.DROPS_ROWS)
                ? Statements.query(
                        connection,
                        "SELECT %s FROM %s WHERE %s%s ORDER BY 1".formatted(INDEX, STAGE, inRange, unlessSame("")),
                        row -> row.getInt(1))
                : List.of();
        String denseRange = to - from == rows.size() ? denseRange(rows) : "";
        DroppedRows.CountedWrite merge = onConflict
                ? () -> mergeOnConflict(connection, inRange, to - from, denseRange)
                : () -> mergeInTwoSteps(connection, inRange);
        dropped.write(connection, rows, pending.stream().mapToInt(Integer::intValue), merge);
    }

    private long mergeOnConflict(Connection connection, String inRange, int size, String denseRange)
            throws SQLException {
        // ON CONFLICT locks even the rows that it leaves alone, so it pays to look first unless most have changed.
        boolean look = !mostlyChanged || load.table().has(TableDefinition.Trait.DROPS_ROWS);
        if (look && !denseRange.isEmpty()) {
            // One scan of a range costs half as much as finding each of its rows.
            Statements.execute(connection, "SET LOCAL enable_hashjoin TO on; SET LOCAL enable_nestloop TO off");
        }
        long merged = Statements.update(
                connection, insert(inRange) + (look ? unlessSame(denseRange) : "") + load.onConflict());
        mostlyChanged = 2 * merged > size;
        return merged;
    }

    private long mergeInTwoSteps(Connection connection, String inRange) throws SQLException {
        long updated = 0;
        if (!load.updated().isEmpty()) {
            String matching = " FROM %s WHERE %s AND %s AND %s"
                    .formatted(STAGE, inRange, load.sameKey(StagedUpsert::given), differs());
            updated = Statements.update(connection, load.update(StagedUpsert::given) + matching);
        }
        return updated + Statements.update(connection, "%s AND NOT EXISTS (%s)".formatted(insert(inRange), existing()));
    }

    private String insert(String inRange) {
        return "%s SELECT %s FROM %s WHERE %s"
                .formatted(load.insertInto(), TableColumn.list(load.columns()), STAGE, inRange);
    }

    private String unlessSame(String denseRange) {
        return " AND NOT EXISTS (%s%s AND NOT %s)".formatted(existing(), denseRange, differs());
    }

    private String existing() {
        return "SELECT FROM %s WHERE %s".formatted(load.table().sql(), load.sameKey(StagedUpsert::given));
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
