package dev.dataflow.jdbc.internal.keys;

import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Spells in standard SQL that a row has one of some keys. */
public final class KeyConditions {
    /** Oracle takes no longer list, and MariaDB would plan a longer one as a join. */
    private static final int VALUES_PER_LIST = 999;

    /** SQLite and Derby limit the depth of an expression. */
    private static final int VALUES_PER_DISJUNCTION = 500;

    private KeyConditions() {}

    /** Conditions that together hold for the rows of these keys, each short enough for any database. */
    public static List<SqlQuery> anyOf(TableDefinition table, List<TableColumn> key, List<RowKey> keys) {
        int step = key.size() == 1 ? VALUES_PER_LIST : Math.max(1, VALUES_PER_DISJUNCTION / key.size());
        String mark = table.dialect().types().placeholder(key.get(0));
        List<SqlQuery> conditions = new ArrayList<>();
        for (int from = 0; from < keys.size(); from += step) {
            List<RowKey> some = keys.subList(from, Math.min(keys.size(), from + step));
            String sql = key.size() == 1
                    ? "%s IN (%s)"
                            .formatted(
                                    table.indexed(key.get(0)),
                                    String.join(", ", Collections.nCopies(some.size(), mark)))
                    : String.join(" OR ", Collections.nCopies(some.size(), same(table, key)));
            conditions.add(new SqlQuery(
                    sql,
                    some.stream().flatMap(one -> Arrays.stream(one.values())).toArray()));
        }
        return conditions;
    }

    /** Takes the values of one key. */
    public static String same(TableDefinition table, List<TableColumn> key) {
        return TableColumn.join(
                key,
                " AND ",
                part -> table.indexed(part) + " = " + table.dialect().types().placeholder(part));
    }
}
