package dev.dataflow.jdbc.internal.load;

import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves a table's sequences past the ids that a run has written, before those commit. */
public final class SequenceMover {

    private final TableDefinition table;
    private final @Nullable RunContext context;
    private final Map<String, Long> farthest = new HashMap<>();
    private @Nullable List<IdSequence> sequences;

    public SequenceMover(TableDefinition table, @Nullable RunContext context) {

        this.table = table;
        this.context = context;
    }

    void movePast(Connection connection, TypedRows rows) throws SQLException {
        List<TableColumn> columns = rows.layout().load().columns();
        for (IdSequence sequence : behind(connection, columns)) {
            int place = TableColumn.names(columns).indexOf(sequence.column());
            Stream<@Nullable Object> values = rows.stored().map(row -> row.value(place));
            movePast(
                    connection,
                    sequence,
                    values.filter(Number.class::isInstance).map(Number.class::cast));
        }
    }

    /** For a table whose whole content has just been written. */
    public void movePastAll(Connection connection, List<TableColumn> filled) throws SQLException {
        for (IdSequence sequence : behind(connection, filled)) {
            IdSequence.Numbers numbers = sequence.numbers();
            TableColumn column = filled.get(TableColumn.names(filled).indexOf(sequence.column()));
            if (Number.class.isAssignableFrom(column.type().javaType())) {
                String last = numbers.increment() > 0 ? "max" : "min";
                String sql = "SELECT %s(%s) FROM %s WHERE %2$s BETWEEN %s AND %s AND %2$s <> %s HAVING count(*) > 0"
                        .formatted(last, column.sql(), table.sql(), numbers.least(), numbers.greatest(), numbers.end());
                movePast(connection, sequence, Statements.query(connection, sql, row -> row.getLong(1)).stream());
            }
        }
    }

    private synchronized List<IdSequence> behind(Connection connection, List<TableColumn> columns) throws SQLException {
        // A view does not show what fills the columns behind it.
        if (!table.has(TableDefinition.Trait.STATEMENTS_ONLY)
                && columns.stream().noneMatch(column -> column.fill().showsOrder())) {
            return List.of();
        }
        for (TableColumn column : columns) {
            if (context != null && table.dialect().leavesCounterBehind(column)) {
                context.notice(
                        "Ids were given for the column '%s' of the table '%s', whose counter does not follow them, so later inserts may collide. Restart it past the last id."
                                .formatted(column.name(), table));
            }
        }
        if (sequences == null) {
            sequences = table.dialect().sequences(connection, table);
        }
        List<String> names = TableColumn.names(columns);
        return sequences.stream()
                .filter(sequence -> names.contains(sequence.column()))
                .toList();
    }

    private synchronized void movePast(Connection connection, IdSequence sequence, Stream<? extends Number> ids)
            throws SQLException {
        IdSequence.Numbers numbers = sequence.numbers();
        OptionalLong last = ids.mapToLong(Number::longValue)
                .filter(numbers::goesOnAfter)
                .reduce((one, other) -> numbers.isBefore(one, other) ? other : one);
        Long done = farthest.get(sequence.column());
        if (last.isEmpty() || (done != null && !numbers.isBefore(done, last.getAsLong()))) {
            return;
        }
        Optional<String> sql = sequence.movePast(connection, last.getAsLong());
        farthest.put(sequence.column(), last.getAsLong());
        if (sql.isPresent() && context != null) {
            context.notice(
                    "sequence of %s.%s".formatted(table.name(), sequence.column()),
                    "Ids were written to the column '%s' of the table '%s', and this user may not move its sequence past them, so later inserts may collide. Have its owner run: %s"
                            .formatted(sequence.column(), table, sql.get()));
        }
    }
}
