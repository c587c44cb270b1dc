package dev.dataflow.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Upserts on PostgreSQL: COPY into a temporary table that ends with the batch, then set-based statements from it. */
final class StagedUpsert implements Loader {
    private static final TableName STAGE_NAME = new TableName("pg_temp", "dataflow_upsert");
    private static final String STAGE = STAGE_NAME.toString();
    private static final String INDEX = "dataflow_index";

    /** Any other join would read the whole target for each batch, and compiling takes longer than running. */
    private static final List<String> PLANNER_SETTINGS = List.of("enable_hashjoin", "enable_mergejoin", "jit");

    private final Dialect dialect;
    private final Load load;
    private final boolean onConflict;
    private final CopyIntoTable copy;
    private final RefusalSearch copySearch;
    private boolean mostlyChanged;

    StagedUpsert(Dialect dialect, Load load, boolean onConflict) {
        this.dialect = dialect;
        this.load = load;
        this.onConflict = onConflict;
        this.copy = new CopyIntoTable(STAGE_NAME, STAGE, load.columns(), true);
        this.copySearch = new RefusalSearch(dialect);
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        Sql.execute(
                connection,
                "CREATE TEMPORARY TABLE %s ON COMMIT DROP AS SELECT %s, 0 AS %s FROM %s WITH NO DATA;%s"
                        .formatted(
                                STAGE,
                                Column.list(load.columns()),
                                INDEX,
                                load.table().sql(),
                                planner("off")));
        copy.load(connection, rows, copySearch);
        int[] previous = previousWithSameKey(connection, rows);
        rows.write(connection, search, new RefusalSearch.Attempt() {
            private boolean indexed;

            @Override
            public void prepare(int from, int to) throws SQLException {
                if (!indexed && (to - from < rows.size() || endOfDistinct(previous, from, to) < to)) {
                    Sql.execute(connection, "CREATE INDEX ON %s (%s)".formatted(STAGE, INDEX));
                    indexed = true;
                }
            }

            @Override
            public void write(int from, int to) throws SQLException {
                // A statement can change a row only once, so a repeated key starts the next one.
                for (int start = from, end; start < to; start = end) {
                    end = endOfDistinct(previous, start, to);
                    merge(connection, start, end);
                }
            }
        });
        Sql.execute(connection, "DROP TABLE " + STAGE + ";" + planner("DEFAULT"));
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
        if (isSurelyDistinct(rows)) {
            return previous;
        }
        String sql = """
                SELECT * FROM (SELECT %1$s, lag(%1$s) OVER (PARTITION BY %2$s ORDER BY %1$s) AS previous FROM %3$s) s
                WHERE previous IS NOT NULL AND EXISTS (SELECT FROM %3$s GROUP BY %2$s HAVING count(*) > 1)""".formatted(INDEX, Column.list(load.key()), STAGE);
        Sql.query(connection, sql, row -> previous[row.getInt(1)] = row.getInt(2));
        return previous;
    }

    private boolean isSurelyDistinct(TypedRows rows) {
        if (!load.key().stream().allMatch(PostgresDialect::isEqualOnlyIfSame)) {
            return false;
        }
        int[] places = load.key().stream().mapToInt(load.columns()::indexOf).toArray();
        Set<Long> seen = new HashSet<>(2 * rows.size());
        for (@Nullable Object[] row : rows.between(0, rows.size())) {
            long hash = 0;
            for (int place : places) {
                hash = hash * 1_000_000_007 + Objects.hashCode(row[place]);
            }
            if (!seen.add(hash)) {
                return false;
            }
        }
        return true;
    }

    private static int endOfDistinct(int[] previous, int from, int to) {
        int end = from + 1;
        while (end < to && previous[end] < from) {
            end++;
        }
        return end;
    }

    private void merge(Connection connection, int from, int to) throws SQLException {
        Function<Column, String> given = column -> STAGE + "." + column.sql();
        String inRange = "%s.%s BETWEEN %s AND %s".formatted(STAGE, INDEX, from, to - 1);
        String insert = "%s SELECT %s FROM %s WHERE %s"
                .formatted(load.insertInto(), Column.list(load.columns()), STAGE, inRange);
        String existing = "SELECT FROM %s WHERE %s".formatted(load.table().sql(), load.sameKey(given));
        String differs = load.updated().isEmpty()
                ? "false"
                : dialect.differs(load.updated(), load::stored, given).orElseThrow();
        if (onConflict) {
            // ON CONFLICT locks even the rows that it leaves alone, so it pays to look first unless most have changed.
            String unlessSame = mostlyChanged ? "" : " AND NOT EXISTS (%s AND NOT %s)".formatted(existing, differs);
            mostlyChanged = 2 * Sql.update(connection, insert + unlessSame + load.onConflict(dialect)) > to - from;
            return;
        }
        if (!load.updated().isEmpty()) {
            Sql.update(
                    connection,
                    "UPDATE %s SET %s FROM %s WHERE %s AND %s AND %s"
                            .formatted(
                                    load.table().sql(),
                                    load.assignments(given),
                                    STAGE,
                                    inRange,
                                    load.sameKey(given),
                                    differs));
        }
        Sql.update(connection, "%s AND NOT EXISTS (%s)".formatted(insert, existing));
    }
}
