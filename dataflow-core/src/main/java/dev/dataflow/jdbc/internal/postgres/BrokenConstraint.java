package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.Batch;
import dev.dataflow.jdbc.internal.ForeseenRefusal;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/**
 * A constraint that the server has been seen to enforce, with a query for the staged rows that it would refuse.
 *
 * @param query gives each such row's index, its key as text, and -1; or for a key that only comes twice, the index of its first row
 * @param words those of the server's own refusal, before and after the key
 */
record BrokenConstraint(String name, String query, List<String> words, Batch.Cause cause) {
    static final TableName STAGE = new TableName("pg_temp", "dataflow_screen");

    /** In any language, the detail has "(columns)=(values)". */
    private static final Pattern KEY = Pattern.compile("(?s)(.*?\\)=\\().*(\\)[^)]*)");

    /** These give a constraint's columns, and the SQL about them. */
    private static final String CHECK = """
            SELECT ARRAY(SELECT attname::text FROM unnest(conkey) AS number LEFT JOIN pg_attribute ON attrelid = conrelid AND attnum = number),
                pg_get_expr(conbin, conrelid)
            FROM pg_constraint WHERE conrelid = ?::regclass AND conname = ? AND contype = 'c' AND convalidated""";

    /** A foreign key sees rows that a policy hides, and for an extension's type "=" may not be what it compares with. */
    private static final String FOREIGN_KEY = """
            SELECT array_agg(own.attname::text ORDER BY place),
                format('SELECT FROM %s.%I p WHERE %s', relnamespace::regnamespace, relname, string_agg(format('p.%I = s.%I', other.attname, own.attname), ' AND '))
            FROM pg_constraint CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY AS part(number, referenced, place)
            JOIN pg_class c ON c.oid = confrelid
            JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = number
            JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = referenced
            WHERE conrelid = ?::regclass AND conname = ? AND contype = 'f' AND convalidated AND NOT relrowsecurity
            GROUP BY relnamespace, relname
            HAVING bool_and(own.atttypid = other.atttypid AND own.atttypid < 16384
                OR ARRAY[own.atttypid, other.atttypid]::regtype[] <@ '{int2,int4,int8}'
                OR ARRAY[own.atttypid, other.atttypid]::regtype[] <@ '{text,varchar}')""";

    private static final String UNIQUE_KEY = """
            SELECT array_agg(attname::text ORDER BY place), string_agg(format('t.%1$I = s.%1$I', attname), ' AND ')
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid CROSS JOIN unnest(indkey) WITH ORDINALITY AS part(number, place)
            JOIN pg_attribute ON attrelid = indrelid AND attnum = number
            WHERE indrelid = ?::regclass AND relname = ? AND indpred IS NULL AND indexprs IS NULL AND place <= indnkeyatts
            HAVING count(*) > 0""";

    private record Definition(List<@Nullable String> columns, String sql) {}

    /** The constraint that the failure names, if the rows' own values tell whether they break it. */
    static Optional<BrokenConstraint> of(
            Connection connection, LoadPlan load, SQLException failure, ServerErrorMessage error) throws SQLException {
        String state = String.valueOf(failure.getSQLState());
        String lookUp = Map.of("23514", CHECK, "23503", FOREIGN_KEY, "23505", UNIQUE_KEY)
                .get(state);
        // An upsert may change the row that has a key now.
        if (lookUp == null || (state.equals("23505") && !load.key().isEmpty())) {
            return Optional.empty();
        }
        Definition found = Statements.query(
                        connection,
                        lookUp,
                        row -> new Definition(
                                Arrays.asList((String[]) row.getArray(1).getArray()), row.getString(2)),
                        load.table().sql(),
                        error.getConstraint())
                .stream()
                .findFirst()
                .orElse(null);
        List<String> written = TableColumn.names(
                load.key().isEmpty()
                        ? load.columns()
                        : load.updated().isEmpty()
                                ? List.of()
                                : Stream.concat(load.key().stream(), load.updated().stream())
                                        .toList());
        if (found == null || found.columns.isEmpty() || !new HashSet<>(written).containsAll(found.columns)) {
            return Optional.empty();
        }
        List<TableColumn> columns = found.columns.stream()
                .map(name ->
                        load.columns().get(TableColumn.names(load.columns()).indexOf(name)))
                .toList();
        if (state.equals("23505") && !columns.stream().allMatch(load.dialect().types()::isEqualOnlyIfSame)) {
            return Optional.empty();
        }
        Matcher key = KEY.matcher(state.equals("23514") ? "" : Objects.toString(error.getDetail(), ""));
        return Optional.of(new BrokenConstraint(
                String.valueOf(error.getConstraint()),
                queryFor(state, columns, found.sql, load.table()),
                key.matches()
                        ? List.of(
                                RejectionReasons.tidy(error.getMessage() + ": " + key.group(1)),
                                RejectionReasons.tidy(key.group(2)))
                        : List.of(load.dialect().reason(failure)),
                RejectionReasons.causeOf(failure, load.dialect())));
    }

    private static String queryFor(String state, List<TableColumn> columns, String sql, TableDefinition table) {
        String list = TableColumn.list(columns);
        String start = "SELECT %s, concat_ws(', ', %s), ".formatted(CopyIntoTable.INDEX, list);
        String whole = " FROM %s s WHERE num_nulls(%s) = 0".formatted(STAGE, list);
        return switch (state) {
            case "23514" -> "SELECT %s, '', -1 FROM %s WHERE NOT (%s)".formatted(CopyIntoTable.INDEX, STAGE, sql);
            case "23503" -> start + "-1" + whole + " AND NOT EXISTS (" + sql + ")";
            // EXISTS might read the whole table for each batch.
            default -> """
                SELECT * FROM (%sCASE WHEN (SELECT true FROM %s t WHERE %s LIMIT 1) THEN -1 WHEN count(*) OVER same > 1 THEN min(%s) OVER same END AS first%s
                    WINDOW same AS (PARTITION BY %s)) found WHERE first IS NOT NULL""".formatted(start, table.sql(), sql, CopyIntoTable.INDEX, whole, list);
        };
    }

    ForeseenRefusal refusal(String key) {
        return new ForeseenRefusal(
                words.size() == 1 ? words.get(0) : words.get(0) + RejectionReasons.tidy(key) + words.get(1), cause);
    }
}
