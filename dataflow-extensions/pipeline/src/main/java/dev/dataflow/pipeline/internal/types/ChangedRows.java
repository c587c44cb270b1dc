package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Header;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.Row;
import dev.dataflow.RowChange;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.Jdbc;
import java.io.IOException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A job's changes to a table, as rows. It looks for them only when it is opened: a dataflow is also built to be approved, undone or replayed. */
public final class ChangedRows implements Reader<Row> {
    private static final Header HEADER =
            Header.of("kind", "table", "key", "id", "before", "after", "jobId", "at", "source", "line");

    private final DataSource database;
    private final String table;
    private final long jobId;
    private Reader<RowChange> changes = () -> null;

    public ChangedRows(DataSource database, String table, long jobId) {
        this.database = database;
        this.table = table;
        this.jobId = jobId;
    }

    @Override
    public ReaderTraits<Row> traits() {
        return changes.traits()
                .<Row>withRestorer((input, context) -> input)
                .withName("changes of " + table)
                .withHeader(HEADER)
                .withProgress(() -> changes.traits().progress().getAsDouble());
    }

    @Override
    public void open(RunContext context) throws Exception {
        changes = Jdbc.changes(database, table, jobId);
        changes.open(context);
    }

    @Override
    public @Nullable Row read() throws Exception {
        RowChange change = changes.read();
        return change == null
                ? null
                : HEADER.row(
                        change.kind().name(),
                        change.table(),
                        change.key(),
                        change.id(),
                        change.before(),
                        change.after(),
                        change.jobId(),
                        change.at(),
                        change.source(),
                        change.line());
    }

    @Override
    public @Nullable Position position() {
        return changes.position();
    }

    @Override
    public void close() throws IOException {
        changes.close();
    }
}
