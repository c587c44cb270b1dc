package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a query, with the types, the spelling and the gaps of the columns that it selects. */
final class ResultRows implements AutoCloseable {
    final Header header;

    /** The columns in which a NULL may stand for a gap or for a null. It is given as a gap. */
    final List<String> unclear = new ArrayList<>();

    private final PreparedStatement statement;
    private final ResultSet result;
    private final List<UnaryOperator<Object>> restorers = new ArrayList<>();
    private final BitSet gapped = new BitSet();

    private final Deque<@Nullable Object[]> ahead = new ArrayDeque<>();

    ResultRows(PreparedStatement statement, StagingCatalog catalog, RunContext context) throws SQLException {
        this.statement = statement;
        this.result = statement.executeQuery();
        Map<String, StagedColumn> byType = new HashMap<>();
        catalog.columns().forEach(column -> byType.put(column.declaredType(), column));
        ResultSetMetaData columns = result.getMetaData();
        Set<String> names = new LinkedHashSet<>();
        Map<String, StagedColumn> staged = new HashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String label = columns.getColumnLabel(i);
            String name = label;
            for (int copy = 2; !names.add(name); copy++) {
                name = label + "_" + copy;
            }
            StagedColumn column = byType.get(columns.getColumnTypeName(i));
            restorers.add((column == null ? new StagedType(name) : column.kind).restorer());
            if (column != null) {
                staged.put(name, column);
                gapped.set(i - 1, column.gaps);
            } else if (!columns.getTableName(i).isEmpty()) {
                // A table that SQL has made may be a copy.
                gapped.set(i - 1, catalog.columns().anyMatch(each -> each.gaps && each.name.equalsIgnoreCase(label)));
            }
            if (gapped.get(i - 1) && (column == null || column.nulls)) {
                unclear.add(name);
            }
        }
        Header plain = Header.of(List.copyOf(names));
        RowSample first = new RowSample();
        while (!first.isFull() && result.next()) {
            ahead.add(values());
            first.add(plain, ahead.getLast());
        }
        this.header = new ResultHeader(catalog, first.rows, context).of(plain, staged);
    }

    @Nullable
    Row next() throws SQLException {
        if (!ahead.isEmpty()) {
            return row(ahead.remove());
        }
        return result.next() ? row(values()) : null;
    }

    private Row row(@Nullable Object[] values) {
        if (gapped.isEmpty()) {
            return header.row(values);
        }
        Map<String, @Nullable Object> given = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null || !gapped.get(i)) {
                given.put(header.names().get(i), values[i]);
            }
        }
        return Objects.requireNonNull(header.rowOf(given));
    }

    private @Nullable Object[] values() throws SQLException {
        @Nullable Object[] values = new Object[restorers.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = result.getObject(i + 1);
            values[i] = value == null ? null : restorers.get(i).apply(value);
        }
        return values;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
