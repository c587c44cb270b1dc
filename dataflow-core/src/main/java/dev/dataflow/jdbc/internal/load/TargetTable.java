package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.KnownTables;
import dev.dataflow.jdbc.internal.catalog.NewTable;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.ParentTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table that a writer was told to write to: looks it up once, and creates it if that was asked for. */
public final class TargetTable {
    /** An item with children is several rows. */
    private static final int BATCH_WITH_CHILDREN = 2_000;

    private final DatabaseAccess database;
    private final TableOptions options;
    private @Nullable JdbcDialect dialect;
    private @Nullable TableDefinition table;
    private final List<ParentTable> parents = new ArrayList<>();

    public TargetTable(DatabaseAccess database, TableOptions options) {
        this.database = database;
        this.options = options;
    }

    public DatabaseAccess database() {
        return database;
    }

    public TableOptions options() {
        return options;
    }

    public JdbcDialect dialect() throws SQLException {
        if (dialect == null) {
            dialect = database.look((connection, found) -> {
                table = KnownTables.find(database.dataSource(), connection, found.catalog(), options.table())
                        .orElse(null);
                for (int i = 0; table != null && i < options.supply().lookups().size(); i++) {
                    parents.add(ParentTable.of(
                            connection, table, options.supply().lookups().get(i)));
                }
                return found;
            });
        }
        return dialect;
    }

    /** The table; none only if it is yet to be created. */
    public Optional<TableDefinition> find() throws SQLException {
        dialect();
        if (table == null
                && options.create()
                && !(options.children().isEmpty() && options.supply().lookups().isEmpty())) {
            throw new DataflowException(
                    "The table '%s' does not exist, and one with lookups or children cannot be made from the items. Create it with its keys."
                            .formatted(options.table()));
        }
        if (table == null && !options.create()) {
            throw new DataflowException(
                    "The table '%s' does not exist. Check its name, or create it (the option 'create' does)."
                            .formatted(options.table()));
        }
        return Optional.ofNullable(table);
    }

    /** This table, as far as it has been found, with other options. */
    public TargetTable with(TableOptions others) {
        TargetTable copy = new TargetTable(database, others);
        copy.dialect = dialect;
        copy.table = table;
        copy.parents.addAll(parents);
        return copy;
    }

    /** The table of each lookup, once this one has been {@link #find found}. */
    public List<ParentTable> parents() {
        return parents;
    }

    /** What any writer of this table is. */
    public WriterTraits<Object> describe(WriterTraits<Object> plain) throws SQLException {
        return plain.withName("table " + options.table())
                .withBatchSize(options.children().isEmpty() ? plain.batchSize() : BATCH_WITH_CHILDREN)
                .withColumns(titles())
                .withBackgroundWrites()
                .withDryRun(new DryRunTableWriter(this));
    }

    /** The titles that the source should have. */
    private List<String> titles() throws SQLException {
        Optional<TableDefinition> found = find();
        if (found.isEmpty() || options.choices().byPosition()) {
            return List.copyOf(options.choices().titles().values());
        }
        Map<TableColumn, String> titles = options.choices().titlesIn(found.get());
        return Stream.concat(
                        found.get().columns().stream().map(column -> titles.getOrDefault(column, column.name())),
                        options.supply().lookups().stream().flatMap(lookup -> lookup.titles().stream()))
                .toList();
    }

    TableDefinition findOrCreate(Batch<?> first, @Nullable RunContext context) throws SQLException {
        Connection connection = database.connect(first);
        Savepoint before = connection.setSavepoint();
        try {
            if (find().isEmpty()) {
                NewTable definition = NewTable.holding(first.items(), options, context);
                // Beside the batch's transaction, a second one could wait for ever on SQLite.
                if (dialect().createsInTransaction()) {
                    table = definition.create(connection, dialect());
                    first.onRollback(() -> table = null);
                } else {
                    create(definition);
                }
            }
            return requireNonNull(table);
        } catch (DataflowException e) {
            connection.rollback(before);
            return createdByAnother(connection, e);
        }
    }

    /** Creates it for these items, in a transaction of its own. */
    public void createFor(List<?> items, RunContext context) throws SQLException {
        create(NewTable.holding(items, options, context));
    }

    public void createEmpty(Header header) throws SQLException {
        try {
            if (header.size() > 0) {
                create(NewTable.ofText(header, options));
            }
        } catch (DataflowException e) {
            database.look((connection, found) -> createdByAnother(connection, e));
        }
    }

    /** Of partitions that all found the table missing, one creates it, and the others take that. */
    private TableDefinition createdByAnother(Connection connection, DataflowException failure) throws SQLException {
        if (!(failure.getCause() instanceof SQLException)) {
            throw failure;
        }
        return dialect().catalog().find(connection, options.table()).orElseThrow(() -> failure);
    }

    private void create(NewTable definition) throws SQLException {
        database.change(connection -> table = definition.create(connection, dialect()));
    }
}
