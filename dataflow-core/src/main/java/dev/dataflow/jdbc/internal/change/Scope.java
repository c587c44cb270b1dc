package dev.dataflow.jdbc.internal.change;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.KeptJson;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.RowLayouts;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rows that a change set may touch: those that have these values. */
record Scope(RowTree tree, List<TableColumn> columns, Map<String, @Nullable Object> values) {

    static Scope of(RowTree tree, List<String> names, TableOptions options, RunContext context) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        for (String name : names) {
            TableColumn column =
                    ColumnMapping.named(List.of(name), tree.table()).get(0);
            values.put(
                    column.name(),
                    constant(
                            tree.table(),
                            column,
                            requireNonNull(options.supply().constants().get(name))
                                    .orElse(null),
                            options,
                            context));
        }
        return new Scope(tree, ColumnMapping.named(names, tree.table()), values);
    }

    /** A value that the user has given for a column, as it is kept. */
    static @Nullable Object constant(
            TableDefinition table,
            TableColumn column,
            @Nullable Object value,
            TableOptions options,
            RunContext context) {
        try {
            return KeptRows.kept(
                    table,
                    column,
                    new RowLayouts(options, context)
                            .converter(table.dialect(), column, false, Header.of(), -1)
                            .of(value));
        } catch (RejectedItemException e) {
            throw new DataflowException(
                    "A constant does not fit the table '%s'. %s".formatted(table, e.getMessage()), e);
        }
    }

    boolean holds(Map<String, @Nullable Object> row) {
        return tree.differing(values, row, columns).isEmpty();
    }

    /** The same in SQL, for the table called {@code t}. */
    SqlQuery condition() {
        StringJoiner sql = new StringJoiner(" AND ", "(", ")").setEmptyValue("1 = 1");
        columns.forEach(column -> sql.add("t." + column.sql()
                + (values.get(column.name()) == null
                        ? " IS NULL"
                        : " = " + tree.table().dialect().types().placeholder(column))));
        return new SqlQuery(
                sql.toString(),
                Arrays.stream(tree.keyOf(values, columns).values())
                        .filter(Objects::nonNull)
                        .toArray());
    }

    @Override
    public String toString() {
        return columns.isEmpty() ? "" : KeptJson.write(values);
    }
}
