package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import org.jspecify.annotations.Nullable;

/**
 * Where the store's tables are. Both parts go into SQL unquoted, so that they mean what they would in a query by hand.
 *
 * @param schema null for the connection's own
 */
public record TableNames(@Nullable String schema, String prefix) {
    public static final TableNames DEFAULT = new TableNames(null, "dataflow_");

    public TableNames {
        if (schema != null && !schema.matches("[A-Za-z_]\\w{0,62}")) {
            throw new DataflowException(
                    "The schema is '%s'. Give a name of letters, digits and underscores (in Spring Boot, as dataflow.schema.name)."
                            .formatted(schema));
        }
        if (!prefix.matches("([A-Za-z_]\\w{0,39})?")) {
            throw new DataflowException(
                    "The table prefix is '%s'. Give up to 40 letters, digits and underscores, such as etl_ (in Spring Boot, as dataflow.schema.table-prefix)."
                            .formatted(prefix));
        }
    }

    /** The full name of the table with this short one. */
    public String of(String table) {
        return (schema == null ? "" : schema + ".") + prefix + table;
    }
}
