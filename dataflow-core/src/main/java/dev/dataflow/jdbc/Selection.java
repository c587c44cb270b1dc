package dev.dataflow.jdbc;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked a reader for: a table or a query, perhaps with conditions and an order.
 *
 * @param conditions each is SQL over the source's columns
 */
record Selection(@Nullable TableName table, @Nullable Query query, List<Query> conditions, List<String> order) {

    static Selection ofTable(String table) {
        return new Selection(TableName.parse(table), null, List.of(), List.of());
    }

    static Selection ofQuery(Query query) {
        return new Selection(null, query, List.of(), List.of());
    }

    Selection where(Query condition) {
        return new Selection(
                table,
                query,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                order);
    }

    Selection orderedBy(List<String> columns) {
        return new Selection(table, query, conditions, List.copyOf(columns));
    }

    boolean hasInstantParameter() {
        return Stream.concat(Stream.ofNullable(query), conditions.stream()).anyMatch(Query::hasInstantParameter);
    }

    String name() {
        return table == null ? "query" : "table " + table;
    }
}
