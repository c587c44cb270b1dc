package dev.dataflow.staging.internal;

import dev.dataflow.ForwardingReader;
import dev.dataflow.ForwardingStep;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Carries out one run's staging actions in its SQLite database, and keeps their readers and steps until the run ends. */
final class StagingWorkspace implements Closeable {
    private static final String BEFORE_CHANGE = "dataflow_before_change";

    final StagingDatabase database;
    final RejectionSpool rejected;

    private final RunContext context;
    private final List<Reader<?>> readers = new ArrayList<>();
    private final Map<Step<Row, Row>, Step<Row, Row>> steps = new LinkedHashMap<>();
    private StagingCatalog catalog = new StagingCatalog();

    StagingWorkspace(RunContext context, boolean undoable) throws SQLException {
        this.context = context.fromStart();
        this.database = new StagingDatabase(context::isStopping, undoable);
        this.rejected = new RejectionSpool(database);
    }

    void run(StagingAction action) throws Exception {
        if (action instanceof StagingAction.Stage stage) {
            Reader<?> reader = locked(stage.reader());
            readers.add(reader);
            reader.open(context);
            fill(stage.table(), reader, null, reader.traits().header());
        } else if (action instanceof StagingAction.Change change) {
            change(change);
        } else if (action instanceof StagingAction.Sql sql) {
            expect(sql.script());
            database.execute(sql.script());
        }
    }

    private static Step<Row, Row> locked(Step<Row, Row> step) {
        return new ForwardingStep<>(step) {
            @Override
            public @Nullable Row apply(Row row) throws Exception {
                return step.apply(row);
            }
        };
    }

    /** The forwarding bases refuse a part that another run has open. */
    private static <T> Reader<T> locked(Reader<T> reader) {
        return new ForwardingReader<T, T>(reader) {
            @Override
            protected T convert(T item) {
                return item;
            }
        };
    }

    ResultRows query(SqlScript script) throws InterruptedException {
        expect(script);
        return database.query(script, catalog, context);
    }

    private void expect(SqlScript script) {
        TextArithmeticCheck.check(script, catalog, database, context);
        catalog.expect(script);
    }

    private void change(StagingAction.Change change) throws Exception {
        database.execute("ALTER TABLE %s RENAME TO %s".formatted(SqlScript.quote(change.table()), BEFORE_CHANGE));
        if (!steps.containsKey(change.step())) {
            Step<Row, Row> step = locked(change.step());
            step.open(context);
            steps.put(change.step(), step);
        }
        try (ResultRows rows = query(SqlScript.of("SELECT * FROM " + BEFORE_CHANGE, List.of()))) {
            fill(change.table(), rows::next, change, change.ifEmpty().apply(rows.header));
        }
        database.execute("DROP TABLE " + BEFORE_CHANGE);
    }

    private void fill(String table, Reader<?> reader, StagingAction.@Nullable Change change, @Nullable Header ifEmpty)
            throws Exception {
        List<StagedColumn> before = catalog.of(table);
        long rejectedBefore = rejected.size();
        try (StagedTable target = new StagedTable(database, catalog, table)) {
            new TableFiller(table, reader, this).run(target, change, context);
            if (!target.exists() && ifEmpty != null) {
                target.addColumns(ifEmpty.names());
            }
            target.finish();
        } catch (SQLException e) {
            throw database.failure(table, e);
        }
        if (rejected.size() > rejectedBefore) {
            List<StagedColumn> columns = before.isEmpty() ? catalog.of(table) : before;
            context.settle(
                    new RejectionPoint(table, change == null ? RejectionPoint.AS_READ : change.number()).columnsKey(),
                    () -> columns.stream().map(column -> column.name).toList());
        }
    }

    /** Makes the table of one rejected item, with all the columns that it had when the item was rejected. */
    void stageAlone(RejectionPoint point, Row row) throws SQLException {
        catalog.replaying = true;
        try (StagedTable target = new StagedTable(database, catalog, point.table())) {
            target.add(row, null);
            target.addColumns(context.settled(point.columnsKey()).orElse(List.of()));
            target.finish();
        }
    }

    /** Puts the database back as it was once the work is done. */
    <T> T undoing(Callable<T> work) throws Exception {
        StagingCatalog before = catalog.copy();
        Savepoint savepoint = database.connection.setSavepoint();
        try {
            return work.call();
        } finally {
            catalog = before;
            database.connection.rollback(savepoint);
            database.connection.releaseSavepoint(savepoint);
        }
    }

    /** Whether no staged reader had a row or could name its columns. */
    boolean isVoid() {
        return catalog.tables().isEmpty();
    }

    boolean lacks(String table) {
        return catalog.of(table).isEmpty();
    }

    void finish() throws Exception {
        for (Reader<?> reader : readers) {
            reader.finish();
        }
    }

    @Override
    public void close() throws IOException {
        Stream<AutoCloseable> parts =
                Stream.concat(steps.values().stream().map(step -> step::close), Stream.of(database));
        IOUtils.close(Stream.concat(readers.stream(), parts)
                .<Closeable>map(part -> () -> {
                    try {
                        part.close();
                    } catch (Exception e) {
                        throw new IOException(e.getMessage(), e);
                    }
                })
                .toArray(Closeable[]::new));
    }
}
