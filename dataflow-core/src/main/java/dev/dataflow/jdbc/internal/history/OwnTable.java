package dev.dataflow.jdbc.internal.history;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RowRejections;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.load.RowFate;
import dev.dataflow.jdbc.internal.load.TableLoad;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.load.TypedBatch;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A table that Dataflow keeps beside a user's. Rows go into it by the fastest load, as they are. */
public final class OwnTable {
    public final TableDefinition table;
    private final TableLoad load;

    /** @param columns the first is unique, and indexed wherever rows are read by it */
    public OwnTable(DatabaseAccess database, TableDefinition beside, String name, List<TableColumn> columns) {
        TableName own = beside.name().sibling(name);
        JdbcDialect dialect = beside.dialect();
        this.table = new TableDefinition(
                dialect,
                own,
                own.sql(dialect),
                columns,
                List.of(columns.subList(0, 1)),
                Set.of(),
                beside.looseColumns(),
                "");
        TableOptions options =
                TableOptions.of(own, TableOptions.Mode.INSERT, List.of()).as(TableOptions.Role.APPLYING);
        this.load = new TableLoad(new TargetTable(database, options), table, null);
    }

    public static TableColumn number(String name) {
        return column(name, ColumnType.BIGINT, "bigint");
    }

    public static TableColumn text(String name) {
        return column(name, ColumnType.TEXT, "text");
    }

    private static TableColumn column(String name, ColumnType type, String typeName) {
        return new TableColumn(
                name,
                name,
                type,
                typeName,
                TableColumn.UNLIMITED,
                TableColumn.UNLIMITED,
                true,
                TableColumn.Fill.NOTHING);
    }

    /** How CREATE TABLE defines a {@link #number} or a {@link #text}. */
    public static String definitionOf(TableColumn column, JdbcDialect dialect) {
        return column.sql() + " "
                + (column.type() == ColumnType.TEXT
                        ? dialect.types().longText()
                        : dialect.types().typeToCreate(column.type(), 0));
    }

    public List<TypedRow> typed(List<Row> rows) {
        return rows.stream().map(load.typer::type).toList();
    }

    /** That of rows with all its columns. */
    public RowLayout layout() {
        return load.typer.layoutOf(Header.of(TableColumn.names(table.columns())));
    }

    /** Gives the number of rows that were stored. */
    public int add(Connection connection, List<TypedRow> rows, RowRejections rejections) throws Exception {
        RowFate[] fates = load.store(connection, new TypedBatch(rows.toArray(TypedRow[]::new)), rejections);
        return (int) Arrays.stream(fates).filter(RowFate::isStored).count();
    }

    /** For rows whose loss would be no item's fault. */
    public void addAll(Connection connection, List<Row> rows) throws Exception {
        add(connection, typed(rows), (index, reason, cause) -> {
            throw new DataflowException("The table '%s' has refused a row: %s".formatted(table, reason));
        });
    }
}
