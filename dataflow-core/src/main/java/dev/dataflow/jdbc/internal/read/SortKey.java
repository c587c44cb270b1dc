package dev.dataflow.jdbc.internal.read;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The columns in whose order a scan's rows come. Where a row does not show the value to resume by, as of an invisible
 * column, that is selected after the row's own columns and kept from the reader.
 */
public final class SortKey {
    static final SortKey NONE = new SortKey(List.of(), column -> Optional.empty());

    /** An expression whose value compares with a column just as that sorts. */
    public record StandIn(String sql, ColumnType type) {}

    private final List<TableColumn> columns;
    private final Map<TableColumn, StandIn> standIns = new LinkedHashMap<>();

    SortKey(List<TableColumn> columns, Function<TableColumn, Optional<StandIn>> standIn) {
        this.columns = columns;
        for (TableColumn column : columns) {
            standIn.apply(column).ifPresent(found -> standIns.put(column, found));
        }
    }

    List<TableColumn> columns() {
        return columns;
    }

    List<StandIn> standIns() {
        return List.copyOf(standIns.values());
    }

    /** Whether a number stands in for a column that the row shows. */
    boolean isNumbered(TableColumn column) {
        StandIn standIn = standIns.get(column);
        return standIn != null
                && !column.invisible()
                && standIn.type != ColumnType.TEXT
                && standIn.type != ColumnType.ANY;
    }

    /** The column's place among the hidden values; -1 if the row shows it. */
    int hiddenPlace(TableColumn column) {
        return new ArrayList<>(standIns.keySet()).indexOf(column);
    }

    /** The name under which the scan's query gives the value to resume by. */
    public String label(TableColumn column) {
        int place = hiddenPlace(column);
        return place < 0 ? column.name() : "dataflow_key_" + place;
    }

    /** What to add to the list of a SELECT. */
    String selected(JdbcDialect dialect) {
        StringBuilder list = new StringBuilder();
        standIns.forEach((column, standIn) ->
                list.append(", ").append(standIn.sql()).append(" AS ").append(dialect.quote(label(column))));
        return list.toString();
    }

    DataflowException tie(@Nullable Object first) {
        return new DataflowException(
                "Two rows have %s in %s, so reading could not resume between them. Add a column to orderedBy that makes it unique."
                        .formatted(Values.quote(first), TableColumn.names(columns)));
    }
}
