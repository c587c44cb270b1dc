package dev.dataflow.staging;

import dev.dataflow.Header;
import dev.dataflow.Row;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a query, one at a time. */
final class Rows implements AutoCloseable {
    private final PreparedStatement statement;
    private final ResultSet result;
    private final List<UnaryOperator<Object>> restorers = new ArrayList<>();
    private final Deque<@Nullable Object[]> ahead = new ArrayDeque<>();
    private final Header header;

    /** @param spelling what the staged sources show of how they spell numbers and dates, if any was text */
    Rows(PreparedStatement statement, Header.@Nullable TextSource spelling) throws SQLException {
        this.statement = statement;
        this.result = statement.executeQuery();
        ResultSetMetaData columns = result.getMetaData();
        Set<String> names = new LinkedHashSet<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String label = columns.getColumnLabel(i);
            String name = label;
            for (int copy = 2; !names.add(name); copy++) {
                name = label + "_" + copy;
            }
            restorers.add(Kind.restorer(columns.getColumnTypeName(i)));
        }
        Header plain = Header.of(List.copyOf(names));
        this.header = spelling == null ? plain : plain.withTextSource(withFirstRows(plain, spelling));
    }

    /** The result's own first rows speak for its renamed columns, and the sources' for those that a sort has hidden. */
    private Header.TextSource withFirstRows(Header plain, Header.TextSource spelling) throws SQLException {
        FirstRows first = new FirstRows();
        while (!first.isFull() && result.next()) {
            @Nullable Object[] values = values();
            ahead.add(values);
            first.add(plain.row(values));
        }
        List<Row> rows = new ArrayList<>(first.rows());
        rows.addAll(spelling.firstRows());
        return new Header.TextSource(rows, spelling.locale(), spelling.dateFormat());
    }

    Header header() {
        return header;
    }

    @Nullable
    Row next() throws SQLException {
        if (!ahead.isEmpty()) {
            return header.row(ahead.remove());
        }
        return result.next() ? header.row(values()) : null;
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
