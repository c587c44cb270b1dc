package dev.dataflow.jdbc.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The table in which the next content of another is gathered. It is an ordinary one, since no session lasts the run. */
record ReplacementTable(TableDefinition original, TableDefinition table) {
    /** The traits that the copy may have too. */
    private static final Set<TableDefinition.Trait> COPIED = Set.of(
            TableDefinition.Trait.DEFERRED_CONSTRAINTS,
            TableDefinition.Trait.DROPS_ROWS,
            TableDefinition.Trait.HARMFUL_CONFLICT_CLAUSE);

    static ReplacementTable beside(TableDefinition original) {
        if (original.has(TableDefinition.Trait.NOT_TRANSACTIONAL)) {
            throw new DataflowException(
                    "The table '%s' has no transactions, so it cannot be replaced safely. Change its engine to InnoDB."
                            .formatted(original));
        }
        TableName name = original.name()
                .sibling(prefix(original) + UUID.randomUUID().toString().substring(0, 8));
        Set<TableDefinition.Trait> traits = new HashSet<>(original.traits());
        traits.retainAll(COPIED);
        JdbcDialect dialect = original.dialect();
        return new ReplacementTable(
                original,
                new TableDefinition(
                        dialect, name, name.sql(dialect), original.columns(), original.keys(), traits, Map.of(), ""));
    }

    private static String prefix(TableDefinition original) {
        UUID digest = UUID.nameUUIDFromBytes(original.name().table().getBytes(UTF_8));
        return "dataflow_stage_%016x_".formatted(digest.getLeastSignificantBits());
    }

    /** Also drops what a crashed run left. If that run is in fact alive it fails, and this later one wins. */
    void create(Connection connection) throws SQLException {

        JdbcDialect dialect = original.dialect();
        for (TableName other :
                dialect.catalog().tables(connection, original.name().schema())) {
            if (other.table().startsWith(prefix(original))) {
                Statements.execute(connection, "DROP TABLE " + other.sql(dialect));
            }
        }
        TableSwap.refuse(original, dialect.sideEffects().ofDeleting(connection, original));
        dialect.catalog().createLike(connection, original, table.name());
    }

    void drop(Connection connection) throws SQLException {
        Statements.execute(connection, "DROP TABLE " + table.sql());
    }
}
