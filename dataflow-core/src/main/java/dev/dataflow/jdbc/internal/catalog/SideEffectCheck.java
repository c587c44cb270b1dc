package dev.dataflow.jdbc.internal.catalog;

import dev.dataflow.jdbc.internal.DatabaseAccess;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongSupplier;

/** Finds out whether replacing a table's rows does anything to another table's. */
public interface SideEffectCheck {
    /** The other tables that deleting this one's rows is known beforehand to reach. */
    List<String> ofDeleting(Connection connection, TableDefinition table) throws SQLException;

    /**
     * Makes a change to the table, and gives the other tables in which that was seen to delete or change rows. If there is
     * one, the transaction must be rolled back.
     *
     * @param deleted gives, after the change, how many of the table's own rows it has deleted
     */
    default List<String> of(
            Connection connection, TableDefinition table, DatabaseAccess.Change change, LongSupplier deleted)
            throws SQLException {
        change.on(connection);
        return List.of();
    }

    /** Those that deleting its rows cascades to besides these, which are all the referrers that this user can see. */
    default List<String> ofDeletingBeyond(Connection connection, TableDefinition table, List<TableName> seen)
            throws SQLException {
        return List.of();
    }
}
