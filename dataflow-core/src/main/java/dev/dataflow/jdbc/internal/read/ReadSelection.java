package dev.dataflow.jdbc.internal.read;

import dev.dataflow.jdbc.internal.catalog.TableName;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked a reader for: a table or a query, perhaps with conditions and an order.
 *
 * @param conditions each is SQL over the source's columns
 */
public record ReadSelection(
        @Nullable TableName table, @Nullable SqlQuery query, List<SqlQuery> conditions, List<String> order) {

    private static final Pattern LOWER_BOUND = Pattern.compile("(?U)\\b(\\w++)[\"`\\]]?\\s*+>=?\\s*+\\?");

    public static ReadSelection ofTable(TableName table) {
        return new ReadSelection(table, null, List.of(), List.of());
    }

    public static ReadSelection ofQuery(SqlQuery query) {
        return new ReadSelection(null, query, List.of(), List.of());
    }

    public ReadSelection where(SqlQuery condition) {
        List<SqlQuery> all =
                Stream.concat(conditions.stream(), Stream.of(condition)).toList();
        return new ReadSelection(table, query, all, order);
    }

    public ReadSelection orderedBy(List<String> columns) {
        if (!order.isEmpty() && !order.equals(columns)) {
            throw new IllegalArgumentException(
                    "The %s is ordered by %s already. Name all the columns in one call of orderedBy."
                            .formatted(name(), String.join(", ", order)));
        }
        return new ReadSelection(table, query, conditions, List.copyOf(columns));
    }

    public boolean hasInstantParameter() {
        return Stream.concat(Stream.ofNullable(query), conditions.stream()).anyMatch(SqlQuery::hasInstantParameter);
    }

    /** Whether its SQL compares other columns with a lower bound, as in {@code version > ?}, and not this one. */
    public boolean boundsOnlyOthers(String column) {
        List<String> bounded = Stream.concat(Stream.ofNullable(query), conditions.stream())
                .flatMap(part -> LOWER_BOUND.matcher(part.sql()).results())
                .map(bound -> bound.group(1))
                .toList();
        return !bounded.isEmpty() && bounded.stream().noneMatch(column::equalsIgnoreCase);
    }

    public String name() {
        return table == null ? "query" : "table " + table;
    }
}
