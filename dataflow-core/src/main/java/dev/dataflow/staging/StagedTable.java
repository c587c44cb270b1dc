package dev.dataflow.staging;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills one table. It is made from the first rows, and gets a column whenever a later row brings a new one. */
final class StagedTable implements AutoCloseable {
    private static final int VALUES_AT_ONCE = 1_000;
    private static final long MAX_PENDING_BYTES = 1 << 20;

    private final Connection connection;
    private final String table;
    private final List<Row> firstRows;
    private final Map<String, String> types = new HashMap<>();
    private final List<@Nullable Object[]> pending = new ArrayList<>();
    private long pendingBytes;
    private int insertRows;
    private Header header = Header.of();
    private @Nullable PreparedStatement insert;
    private boolean[] asText = {};

    StagedTable(Connection connection, String table, List<Row> firstRows) {
        this.connection = connection;
        this.table = Script.quote(table);
        this.firstRows = firstRows;
    }

    boolean exists() {
        return !types.isEmpty();
    }

    /** Adds those of the header's columns that the table lacks. */
    void addColumns(Header columns) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String name : columns.names()) {
                if (!types.containsKey(name)) {
                    String type =
                            Kind.declare(samples(name), columns.textSource().isPresent());
                    String sql = exists() ? "ALTER TABLE %s ADD COLUMN %s %s" : "CREATE TABLE %s (%s %s)";
                    statement.executeUpdate(sql.formatted(table, Script.quote(name), type));
                    types.put(name, type);
                }
            }
        }
    }

    private List<Object> samples(String column) {
        List<Object> samples = new ArrayList<>();
        for (Row row : firstRows) {
            int index = row.header().indexOf(column);
            Object value = index < 0 ? null : row.get(index);
            if (value != null) {
                samples.add(value);
            }
        }
        return samples;
    }

    /** Nothing of a row is kept if one of its values is rejected. */
    void add(Row row) throws SQLException {
        if (!row.header().equals(header)) {
            adopt(row.header());
        }
        List<String> names = header.names();
        @Nullable Object[] values = new Object[asText.length];
        for (int i = 0; i < values.length; i++) {
            Object value = row.get(i);
            values[i] = asText[i] && value != null ? Values.text(value) : Kind.stored(value, names.get(i));
        }
        pending.add(values);
        pendingBytes += FirstRows.weigh(row);
        if (pending.size() >= rowsAtOnce() || pendingBytes >= MAX_PENDING_BYTES) {
            flush();
        }
    }

    private void adopt(Header next) throws SQLException {
        flush();
        close();
        addColumns(next);
        header = next;
        asText = new boolean[next.size()];
        for (int i = 0; i < asText.length; i++) {
            asText[i] = Kind.isText(types.getOrDefault(next.names().get(i), ""));
        }
    }

    private int rowsAtOnce() {
        return asText.length == 0 ? 1 : Math.max(1, VALUES_AT_ONCE / asText.length);
    }

    /** Many rows to a statement, because running one costs as much as binding a row. */
    void flush() throws SQLException {
        if (pending.isEmpty()) {
            return;
        }
        if (insert == null || insertRows != pending.size()) {
            close();
            insertRows = pending.size();
            insert = connection.prepareStatement("INSERT INTO " + table + " " + valuesClause());
        }
        int index = 0;
        for (Object[] values : pending) {
            for (Object value : values) {
                insert.setObject(++index, value);
            }
        }
        insert.executeUpdate();
        pending.clear();
        pendingBytes = 0;
    }

    private String valuesClause() {
        if (header.size() == 0) {
            return "DEFAULT VALUES";
        }
        String row = "(" + String.join(",", Collections.nCopies(header.size(), "?")) + ")";
        return header.names().stream().map(Script::quote).collect(Collectors.joining(",", "(", ") VALUES "))
                + String.join(",", Collections.nCopies(insertRows, row));
    }

    @Override
    public void close() throws SQLException {
        if (insert != null) {
            insert.close();
            insert = null;
        }
    }
}
