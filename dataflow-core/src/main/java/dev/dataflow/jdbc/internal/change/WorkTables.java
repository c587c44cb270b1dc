package dev.dataflow.jdbc.internal.change;

import dev.dataflow.Header;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.ChangeSetRegister;
import dev.dataflow.jdbc.internal.history.OwnTable;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The three tables beside the target in which a change set waits. Each has all of its columns, and some of its own. No session lasts a run, so they are ordinary ones. */
final class WorkTables {
    static final TableColumn ROW = OwnTable.number("dataflow_row");
    static final TableColumn ITEM = OwnTable.number("dataflow_item");
    static final TableColumn SIZE = OwnTable.number("dataflow_size");
    static final TableColumn KIND = OwnTable.number("dataflow_kind");
    static final TableColumn RECEIPT = OwnTable.text("dataflow_receipt");
    static final TableColumn WHOLE = OwnTable.text("dataflow_whole");
    static final List<TableColumn> OWN = List.of(ROW, ITEM, SIZE, KIND, RECEIPT, WHOLE);

    /** A usual row that is known to be new. */
    static final long FRESH = 0;

    /** An item that is one row with the {@link GatheredColumns usual columns}. */
    static final long USUAL = 1;

    /** Any other item. Its key is in the columns, and the whole of it in {@link #WHOLE}. */
    static final long IRREGULAR = 2;

    /** The key of a rejected item. */
    static final long KEPT = 3;

    /** What was probably the key of a rejected item. */
    static final long GUESSED = 4;

    /** A rejected item whose key is not known. */
    static final long UNREADABLE = 5;

    /** The key of one of the target's rows. */
    static final long STORED = 6;

    /** A pending row whose key comes again after it. */
    static final long EARLIER = 7;

    /** The last of several pending rows with one key. */
    static final long LAST = 8;

    /** Plus the highest kind of its rows: a key that was gathered more than once. */
    static final long REPEATED = 10;

    /** The gathered rows, numbered from 1. Row 0 is there to be missed, since PostgreSQL empties an unlogged table when it recovers from a crash. */
    final OwnTable rows;

    /** The keys that were in scope when the gathering began, and below 0 the repeated ones. */
    final OwnTable keys;

    /** The rows that are new or may have changed, and below 0 the missing keys. */
    final OwnTable diff;

    private final DatabaseAccess database;
    private final TableDefinition target;

    WorkTables(DatabaseAccess database, TableDefinition target, long id) {
        List<TableColumn> columns = new ArrayList<>(OWN);
        target.writable().forEach(column -> columns.add(plain(column)));
        this.database = database;
        this.target = target;
        this.rows = new OwnTable(database, target, ChangeSetRegister.workTable(id, "rows"), columns);
        this.keys = new OwnTable(database, target, ChangeSetRegister.workTable(id, "keys"), columns);
        this.diff = new OwnTable(database, target, ChangeSetRegister.workTable(id, "diff"), columns);
    }

    private static TableColumn plain(TableColumn column) {
        return new TableColumn(
                column.name(),
                column.sql(),
                column.type(),
                column.typeName(),
                column.size(),
                column.scale(),
                true,
                TableColumn.Fill.NOTHING,
                false,
                column.definition());
    }

    /** The layout of gathered rows that have these of the target's columns, and then our own. */
    RowLayout layoutWith(List<TableColumn> columns) {
        return new OwnTable(
                        database,
                        target,
                        rows.table.name().table(),
                        Stream.concat(columns.stream().map(WorkTables::plain), OWN.stream())
                                .toList())
                .layout();
    }

    /** @param keyed false for a plain insert, which has nothing to compare */
    void create(Connection connection, boolean keyed) {
        JdbcDialect dialect = target.dialect();
        List<String> own = OWN.stream()
                .skip(1)
                .map(column -> OwnTable.definitionOf(column, dialect))
                .toList();
        try {
            for (OwnTable each : keyed ? List.of(rows, keys, diff) : List.of(rows)) {
                dialect.catalog()
                        .createBeside(
                                connection, target, each.table.name(), ROW.sql(), each.equals(pending(keyed)), own);
            }
            Statements.execute(
                    connection,
                    "INSERT INTO %s (dataflow_row, dataflow_item, dataflow_kind) VALUES (0, -1, %d)"
                            .formatted(rows.table.sql(), STORED));
        } catch (SQLException e) {
            throw ChangeSetRegister.cannotCreate(target, e);
        }
    }

    /** The table whose rows are to be applied. */
    OwnTable pending(boolean keyed) {
        return keyed ? diff : rows;
    }

    /** The header of rows with our own columns, and then these. */
    static Header headerWith(List<TableColumn> columns) {
        return Header.of(
                TableColumn.names(Stream.concat(OWN.stream(), columns.stream()).toList()));
    }
}
