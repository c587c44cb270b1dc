package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Inserts rows into one table of the staging database, which gets a column whenever a row brings a new one. Columns have no type until the end, so that
 * SQLite converts nothing, and the last row counts as much as the first.
 */
final class StagedTable implements AutoCloseable {
    // With at most 2,000 columns in a table, a statement stays far below SQLite's 32,766 parameters.
    private static final int VALUES_AT_ONCE = 1_000;
    private static final long MAX_PENDING_BYTES = 1 << 20;

    private final StagingDatabase database;
    private final StagingCatalog catalog;
    private final String table;
    private final Map<String, StagedColumn> columns = new LinkedHashMap<>();
    private final List<@Nullable Object[]> pending = new ArrayList<>();
    private long pendingBytes;
    private boolean hasRows;
    private int insertRows;
    private Header header = Header.of();
    private @Nullable Header input;
    private StagedColumn[] filled = {};
    private @Nullable PreparedStatement insert;

    StagedTable(StagingDatabase database, StagingCatalog catalog, String table) {
        this.database = database;
        this.catalog = catalog;
        this.table = table;
    }

    boolean exists() {
        return !columns.isEmpty();
    }

    /** Adds those of the columns that the table lacks. */
    void addColumns(List<String> names) throws SQLException {
        List<String> added =
                names.stream().filter(name -> !columns.containsKey(name)).toList();
        if (exists()) {
            for (String name : added) {
                database.update(
                        "ALTER TABLE %s ADD COLUMN %s".formatted(SqlScript.quote(table), SqlScript.quote(name)));
            }
        } else if (!added.isEmpty()) {
            database.update("CREATE TABLE %s %s".formatted(SqlScript.quote(table), list(added)));
        }
        for (String name : added) {
            StagedColumn column = catalog.newColumn(table, name);
            column.gaps = hasRows;
            columns.put(name, column);
        }
    }

    /**
     * Nothing of a row is kept if one of its values is rejected.
     *
     * @param madeFrom the header of its reader's input; null for a step's row
     */
    @SuppressWarnings("ReferenceEquality") // Equal headers of two files may differ in how they spell values.
    void add(Row row, @Nullable Header madeFrom) throws SQLException {
        if (row.header() != header || madeFrom != input) {
            input = madeFrom;
            adopt(row.header());
        }
        @Nullable Object[] values = new Object[filled.length];
        for (int i = 0; i < values.length; i++) {
            Object value = row.get(i);
            if (value != null) {
                values[i] = filled[i].kind.store(value);
            } else if (row.has(i)) {
                filled[i].nulls = true;
            } else {
                filled[i].gaps = true;
            }
        }
        hasRows = true;
        pending.add(values);
        pendingBytes += RowSample.weigh(values);
        if ((pending.size() + 1) * values.length > VALUES_AT_ONCE
                || values.length == 0
                || pendingBytes >= MAX_PENDING_BYTES) {
            flush();
        }
    }

    private void adopt(Header next) throws SQLException {
        if (!next.equals(header)) {
            flush();
            close();
            addColumns(next.names());
            columns.values().forEach(column -> column.gaps |= next.indexOf(column.name) < 0);
            filled = next.names().stream().map(columns::get).toArray(StagedColumn[]::new);
        }
        header = next;
        for (StagedColumn column : filled) {
            column.filledFrom(next, input);
        }
    }

    /** Many rows to a statement, because running one costs as much as binding a row. */
    private void flush() throws SQLException {
        if (pending.isEmpty()) {
            return;
        }
        if (insert == null || insertRows != pending.size()) {
            close();
            insertRows = pending.size();
            insert = database.connection.prepareStatement(
                    "INSERT INTO " + SqlScript.quote(table) + " " + valuesClause());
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
        return list(header.names()) + " VALUES " + String.join(",", Collections.nCopies(insertRows, row));
    }

    private static String list(List<String> names) {
        return names.stream().map(SqlScript::quote).collect(Collectors.joining(",", "(", ")"));
    }

    /** Declares the types. SQLite has no ALTER COLUMN, but allows this edit where no stored value has to change. */
    void finish() throws SQLException {
        flush();
        if (!exists()) {
            return;
        }
        String typed = columns.values().stream()
                .map(column -> SqlScript.quote(column.name) + " " + column.declaredType())
                .collect(Collectors.joining(","));
        database.update("PRAGMA writable_schema = ON");
        try (PreparedStatement declare = database.connection.prepareStatement(
                "UPDATE sqlite_schema SET sql = ? WHERE type = 'table' AND name = ?")) {
            declare.setString(1, "CREATE TABLE %s (%s)".formatted(SqlScript.quote(table), typed));
            declare.setString(2, table);
            declare.executeUpdate();
        }
        database.update("PRAGMA writable_schema = RESET");
        catalog.put(table, columns.values());
    }

    @Override
    public void close() throws SQLException {
        if (insert != null) {
            insert.close();
            insert = null;
        }
    }
}
