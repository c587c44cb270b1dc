package dev.dataflow.staging.internal;

import dev.dataflow.Batch;
import dev.dataflow.Header;
import dev.dataflow.Origin;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.value.ToRow;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteException;

/** Carries out the actions of one run in its database, and keeps their readers and steps until the run ends. */
final class StagingWorkspace implements Closeable {
    private static final String BEFORE_CHANGE = "dataflow_before_change";

    final StagingDatabase database;
    final RejectionSpool rejected;

    private final RunContext context;
    private final List<Reader<?>> readers = new ArrayList<>();
    private final List<Step<Row, Row>> steps = new ArrayList<>();
    private StagingCatalog catalog = new StagingCatalog();

    StagingWorkspace(RunContext context, boolean undoable) throws SQLException {
        this.context = context.fromStart();
        this.database = new StagingDatabase(context::isStopping, undoable);
        this.rejected = new RejectionSpool(database.connection);
    }

    void run(StagingAction action) throws Exception {
        if (action instanceof StagingAction.Stage stage) {
            readers.add(stage.reader());
            stage.reader().open(context);
            fill(
                    new RejectionPoint(stage.table(), RejectionPoint.AS_INPUT),
                    stage.reader(),
                    stage.reader().traits().header());
        } else if (action instanceof StagingAction.Change change) {
            change(change);
        } else if (action instanceof StagingAction.Sql sql) {
            expect(sql.script());
            database.execute(sql.script());
        }
    }

    ResultRows query(SqlScript script) throws InterruptedException {
        expect(script);
        return database.query(script, catalog, context);
    }

    private void expect(SqlScript script) {
        TextArithmeticCheck.check(script, catalog, database.connection, context);
        catalog.expect(script);
    }

    private void change(StagingAction.Change change) throws Exception {
        database.execute("ALTER TABLE %s RENAME TO %s".formatted(SqlScript.quote(change.table()), BEFORE_CHANGE));
        if (!steps.contains(change.step())) {
            change.step().open(context);
            steps.add(change.step());
        }
        try (ResultRows rows = query(SqlScript.of("SELECT * FROM " + BEFORE_CHANGE, List.of()))) {
            fill(
                    new RejectionPoint(change.table(), change.number()),
                    new Changed(rows, change.step()),
                    change.ifEmpty().apply(rows.header()));
        }
        database.execute("DROP TABLE " + BEFORE_CHANGE);
    }

    private static final class Changed implements Reader<Row> {
        private final ResultRows rows;
        private final Step<Row, Row> step;
        private @Nullable Row current;

        Changed(ResultRows rows, Step<Row, Row> step) {
            this.rows = rows;
            this.step = step;
        }

        @Override
        public @Nullable Row read() throws Exception {
            current = rows.next();
            try {
                return current == null ? null : Objects.requireNonNull(step.apply(current), "The step returned null.");
            } catch (Exception e) {
                throw Batch.isItemFault(e)
                        ? new RejectedItemException(Objects.requireNonNullElseGet(e.getMessage(), e::toString), e)
                        : e;
            }
        }

        @Override
        public Origin origin() {
            return Origin.UNKNOWN.withInput(current);
        }
    }

    private void fill(RejectionPoint entrance, Reader<?> reader, @Nullable Header ifEmpty) throws Exception {
        String table = entrance.table();
        List<StagedColumn> before = catalog.of(table);
        long rejectedBefore = rejected.size();
        try (StagedTable target = new StagedTable(database.connection, catalog, table)) {
            copy(entrance, reader, target);
            if (!target.exists() && ifEmpty != null) {
                target.addColumns(ifEmpty.names());
            }
            target.finish();
        } catch (SQLiteException e) {
            throw database.failure("The table '%s' could not be staged".formatted(table), e);
        }
        if (rejected.size() > rejectedBefore) {
            List<StagedColumn> columns = before.isEmpty() ? catalog.of(table) : before;
            context.settle(
                    entrance.columnsKey(),
                    () -> columns.stream().map(column -> column.name).toList());
        }
    }

    private void copy(RejectionPoint entrance, Reader<?> reader, StagedTable target) throws Exception {
        ToRow toRow = new ToRow();
        while (true) {
            database.checkStop();
            Row row = null;
            try {
                if (reader.ready()) {
                    Object item = reader.read();
                    rejected.sawGood();
                    if (item == null) {
                        return;
                    }
                    row = toRow.apply(item);
                    target.add(
                            row,
                            entrance.change() == RejectionPoint.AS_INPUT
                                    ? Objects.requireNonNullElse(reader.origin().input(), row)
                                            .header()
                                    : null);
                }
            } catch (RejectedItemException e) {
                Row input = reader.origin().input();
                rejected.add(
                        input == null ? new RejectionPoint(entrance.table(), RejectionPoint.AS_READ) : entrance,
                        reader.origin().line(),
                        String.valueOf(e.getMessage()),
                        input == null ? row : input);
            }
        }
    }

    /** Makes the table of one rejected item, with all the columns that it had when the item was rejected. */
    void stageAlone(RejectionPoint entrance, Row row) throws SQLException {
        catalog.replaying = true;
        try (StagedTable target = new StagedTable(database.connection, catalog, entrance.table())) {
            target.add(row, null);
            target.addColumns(context.settled(entrance.columnsKey()).orElse(List.of()));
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
        return catalog.isEmpty();
    }

    void finish() throws Exception {
        for (Reader<?> reader : readers) {
            reader.finish();
        }
    }

    @Override
    public void close() throws IOException {
        List<AutoCloseable> parts = new ArrayList<>(readers);
        steps.forEach(step -> parts.add(step::close));
        parts.add(database);
        IOUtils.close(parts.stream().map(StagingWorkspace::closeable).toArray(Closeable[]::new));
    }

    private static Closeable closeable(AutoCloseable part) {
        return () -> {
            try {
                part.close();
            } catch (Exception e) {
                throw new IOException(e.getMessage(), e);
            }
        };
    }
}
