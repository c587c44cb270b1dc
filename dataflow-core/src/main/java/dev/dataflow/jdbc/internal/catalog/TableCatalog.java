package dev.dataflow.jdbc.internal.catalog;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks up a database's tables with their columns and keys, and creates empty ones like them. */
public interface TableCatalog {

    /** The tables and views of the schema, in any case; without one, those that a bare name finds, nearest first. */
    List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException;

    TableDefinition describe(Connection connection, TableName name) throws SQLException;

    List<ForeignKey> foreignKeys(Connection connection, TableName name) throws SQLException;

    /** The tables that have a foreign key to this one, as far as this user can see. */
    List<TableName> referrers(Connection connection, TableName name) throws SQLException;

    /** The SQL for a column's default, if it has one. */
    Optional<String> defaultOf(Connection connection, TableDefinition table, TableColumn column) throws SQLException;

    /**
     * Creates an empty table with the original's writable columns, which have their types and collations but take null, and no constraints.
     *
     * @param number the name of a further column, which numbers the rows
     * @param indexed whether rows will be read by that
     * @param own the definitions of yet others
     */
    void createBeside(
            Connection connection,
            TableDefinition original,
            TableName copy,
            String number,
            boolean indexed,
            List<String> own)
            throws SQLException;

    /** The SQL for a positive number for each row of such a table that is not indexed. It is still a key unless the database is known. */
    default String unindexedNumber() {
        return "ROW_NUMBER() OVER ()";
    }

    /** A text that is cheap to get, and changes when the table does in a way that matters to a load. */
    String shape(Connection connection, TableName name) throws SQLException;

    /** The shape of the load's table, which then cannot be altered until the transaction ends, if {@link #locksShape}. */
    default String lockedShape(Connection connection, LoadPlan load) throws SQLException {
        if (locksShape()) {
            Statements.execute(connection, load.writeOfNoRows());
        }
        return shape(connection, load.table().name());
    }

    /**
     * A text that changes if the name comes to mean another table, or {@link #describe} would say anything else of it. Empty
     * where that is not much cheaper to get than the description.
     *
     * @param earlier what the name has meant before
     */
    default Optional<String> stamp(Connection connection, TableName typed, TableDefinition earlier)
            throws SQLException {
        return Optional.empty();
    }

    /** Whether a write of no rows locks a table's definition, and does nothing else. */
    default boolean locksShape() {
        return true;
    }

    /** Describes the table after noting its shape, so that a change in between is noticed later. */
    default TableDefinition read(Connection connection, TableName name) throws SQLException {
        String shape = shape(connection, name);
        return describe(connection, name).withShape(shape);
    }

    /** Finds the table with exactly this name, or else the one whose name differs only in case. */
    default Optional<TableDefinition> find(Connection connection, TableName typed) throws SQLException {
        List<TableName> alike = tables(connection, typed.schema()).stream()
                .filter(name -> name.table().equalsIgnoreCase(typed.table()))
                .toList();
        List<TableName> exact = alike.stream()
                .filter(name -> name.table().equals(typed.table()))
                .sorted(Comparator.comparing(name -> !Objects.equals(name.schema(), typed.schema())))
                .toList();
        if (exact.isEmpty() && alike.stream().map(TableName::table).distinct().count() > 1) {
            throw new DataflowException(
                    "'%s' could be any of the tables %s. Spell it exactly.".formatted(typed, alike));
        }
        return alike.isEmpty()
                ? Optional.empty()
                : Optional.of(read(connection, (exact.isEmpty() ? alike : exact).get(0)));
    }
}
