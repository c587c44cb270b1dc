package dev.dataflow.staging;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.FromRow;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stages and transforms when it is opened, then gives the items that were rejected on the way, and the result's rows. */
final class StagingReader<T> implements Reader<T> {
    private static final Header REJECTED = Header.of("stagedTable", "stagedItem");

    private final List<Staging.Action> actions;
    private final Script query;
    private final Class<T> type;
    private @Nullable Workspace workspace;
    private @Nullable Rows rows;
    private @Nullable FromRow<T> mapper;
    private @Nullable Row input;
    private long line;
    private boolean afterGood;
    private boolean ended;

    StagingReader(List<Staging.Action> actions, Script query, Class<T> type) {
        this.actions = actions;
        this.query = query;
        this.type = type;
    }

    @Override
    public void open(RunContext context) throws Exception {
        workspace = new Workspace(context);
        try {
            for (Staging.Action action : actions) {
                action.run(workspace);
            }
            rows = workspace.query(query);
        } catch (DataflowException e) {
            // Sources with no rows and no columns, such as an empty drop folder, leave nothing to run SQL on.
            if (!workspace.isVoid() || !String.valueOf(e.getMessage()).contains("no such table")) {
                throw e;
            }
            return;
        }
        mapper = FromRow.to(type, context);
        mapper.prepare(rows.header());
    }

    @Override
    public @Nullable T read() throws Exception {
        Workspace staged = Objects.requireNonNull(workspace);
        if (!staged.rejected().isEmpty()) {
            SetAside.Entry entry = staged.rejected().take();
            afterGood = entry.afterGood();
            line = entry.line();
            input = REJECTED.row(entry.table(), entry.item());
            throw new RejectedItemException("Staged table '%s': %s".formatted(entry.table(), entry.reason()));
        }
        Row row = nextRow(staged);
        afterGood = false;
        line = 0;
        input = type == Row.class ? null : row;
        return row == null ? null : Objects.requireNonNull(mapper).apply(row);
    }

    private @Nullable Row nextRow(Workspace staged) throws InterruptedException {
        try {
            Row row = rows == null || ended ? null : rows.next();
            ended = row == null;
            return row;
        } catch (SQLException e) {
            throw staged.failure(query, e);
        }
    }

    @Override
    public boolean passedGoodItems() {
        return afterGood;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public @Nullable Row input() {
        return input;
    }

    @Override
    public @Nullable Header header() {
        if (type != Row.class) {
            return ToRow.headerOf(type);
        }
        return rows == null ? null : rows.header();
    }

    @Override
    public T restore(Row stored, RunContext context) {
        if (stored.header().equals(REJECTED)) {
            throw new RejectedItemException(
                    "This item was rejected before the SQL ran on all rows. Correct the source, and run the job again.");
        }
        if (mapper == null) {
            mapper = FromRow.to(type, context);
        }
        return mapper.apply(stored);
    }

    @Override
    public void finish() throws Exception {
        Objects.requireNonNull(workspace).finish();
    }

    @Override
    public String name() {
        return "staging";
    }

    @Override
    public void close() throws IOException {
        try {
            if (workspace != null) {
                workspace.close();
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
