package dev.dataflow.jdbc;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Inserts or upserts items into a table. {@link Jdbc} makes one; each option gives a new writer. */
public final class JdbcWriter implements BatchWriter<Object> {
    private final Database database;
    private final WriteOptions options;
    private final Target target;
    private @Nullable RunContext context;
    private @Nullable TableFeed feed;

    JdbcWriter(Database database, WriteOptions options) {
        this.database = database;
        this.options = options;
        this.target = new Target(database, options);
    }

    /** Changes only these columns of an existing row; a new row still gets all. With none, changes all. */
    public JdbcWriter updating(String... columns) {
        return new JdbcWriter(database, options.updating(List.of(columns)));
    }

    /** Creates the table from the first items if it is missing, with the key as its primary key. */
    public JdbcWriter creatingTable() {
        return new JdbcWriter(database, options.creating());
    }

    /** Puts each item's first value into the table's first column, and so on, whatever their names. */
    public JdbcWriter byPosition() {
        return new JdbcWriter(database, options.positional());
    }

    @Override
    public List<String> columns() throws SQLException {
        return target.columnNames();
    }

    @Override
    public Guarantee guarantee(RunContext run) throws SQLException {
        boolean rollsBack = target.find()
                .filter(table -> table.has(Table.Trait.NOT_TRANSACTIONAL))
                .isEmpty();
        if (rollsBack && run.commitsWith(database.dataSource())) {
            return Guarantee.EXACTLY_ONCE;
        }
        return options.mode() == WriteOptions.Mode.INSERT ? Guarantee.NEVER_RERUN : Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public void prepare(RunContext run) throws SQLException {
        context = run;
        feed = null;
        Optional<Table> table = target.find();
        if (table.isPresent()) {
            feed = feed(table.get());
            run.header().ifPresent(feed::expect);
        }
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        if (feed == null) {
            feed = feed(target.findOrCreate(batch));
        }
        feed.write(batch, database.connect(batch));
    }

    private TableFeed feed(Table table) throws SQLException {
        return new TableFeed(target.dialect(), table, table, options, context);
    }

    @Override
    public void finish() throws SQLException {
        if (feed == null && context != null && context.header().isPresent()) {
            target.createEmpty(context.header().get());
        }
    }

    @Override
    public boolean writesInBackground() {
        return true;
    }

    @Override
    public String name() {
        return "table " + options.table();
    }
}
