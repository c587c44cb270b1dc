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
    private final Connection connection;
    private final String table;
    private final List<Row> firstRows;
    private final Map<String, String> types = new HashMap<>();
    private @Nullable Header header;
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

    void add(Row row) throws SQLException {
        PreparedStatement statement = insert != null && row.header().equals(header) ? insert : prepare(row.header());
        List<String> names = row.header().names();
        for (int i = 0; i < asText.length; i++) {
            Object value = row.get(i);
            statement.setObject(
                    i + 1, asText[i] && value != null ? Values.text(value) : Kind.stored(value, names.get(i)));
        }
        // As a batch of one: a plain update makes the driver run a second query, for generated keys.
        statement.addBatch();
        statement.executeBatch();
    }

    private PreparedStatement prepare(Header next) throws SQLException {
        close();
        addColumns(next);
        header = next;
        asText = new boolean[next.size()];
        for (int i = 0; i < asText.length; i++) {
            asText[i] = Kind.isText(types.getOrDefault(next.names().get(i), ""));
        }
        String values = next.size() == 0
                ? "DEFAULT VALUES"
                : "(%s) VALUES (%s)"
                        .formatted(
                                next.names().stream().map(Script::quote).collect(Collectors.joining(",")),
                                String.join(",", Collections.nCopies(next.size(), "?")));
        insert = connection.prepareStatement("INSERT INTO " + table + " " + values);
        return insert;
    }

    @Override
    public void close() throws SQLException {
        if (insert != null) {
            insert.close();
        }
    }
}
