package dev.dataflow.jdbc;

import dev.dataflow.DataflowException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a database about its tables, and makes the like of one. */
interface Catalog {

    /** The tables and views of the schema, in any case; without one, those that a bare name finds, nearest first. */
    List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException;

    Table describe(Connection connection, TableName name) throws SQLException;

    /** Creates an empty table that refuses the rows that the original would, foreign keys aside. */
    void createLike(Connection connection, Table original, TableName copy) throws SQLException;

    /** The tables whose rows are deleted or changed along with this one's. */
    List<String> cascadesTo(Connection connection, Table table) throws SQLException;

    /** Finds the table with exactly this name, or else the one whose name differs only in case. */
    default Optional<Table> find(Connection connection, TableName typed) throws SQLException {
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
                : Optional.of(describe(connection, (exact.isEmpty() ? alike : exact).get(0)));
    }
}
