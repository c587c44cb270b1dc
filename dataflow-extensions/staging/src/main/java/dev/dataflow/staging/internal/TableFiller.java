package dev.dataflow.staging.internal;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Journal;
import dev.dataflow.Origin;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Rejection;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.Writers;
import dev.dataflow.value.ToRow;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fills one staged table by an inner dataflow, and spools what that rejects. The engine is given only views of the
 * reader and the step, because those belong to the outer run, which opens and ends them.
 */
final class TableFiller implements Reader<Row> {
    private final String table;
    private final Reader<?> source;
    private final StagingWorkspace workspace;
    private final ToRow toRow = new ToRow();
    /** The places of rejections that the source has gathered, and that were not next to the one before. */
    private final Set<Long> apart = new HashSet<>();

    private Origin origin = Origin.UNKNOWN;
    private boolean givesInputs;
    private boolean ended;
    private long calls;
    private long lastRejected = -1;

    TableFiller(String table, Reader<?> source, StagingWorkspace workspace) {
        this.table = table;
        this.source = source;
        this.workspace = workspace;
    }

    /** @param change null to stage the source's items as they are */
    void run(StagedTable target, StagingAction.@Nullable Change change, RunContext context)
            throws InterruptedException {
        DataflowBuilder<Row> flow = DataflowBuilder.from(this);
        if (change != null) {
            flow = flow.step(row -> change.step().apply(row)).named(change.name());
        }
        // A step and not a writer, because the table asks for the origin of each row, which a batch has lost.
        Dataflow load = flow.expand(row -> add(target, row, change == null))
                .named("staging")
                .writer(Writers.discard())
                .failAfterRejectionsInARow(Integer.MAX_VALUE)
                .build();
        try {
            load.run(RunOptions.of(context.job())
                    .withStopSignal(context::isStopping)
                    .withJournal(Journal.inMemory(rejection -> spool(rejection, change))));
        } catch (RunFailedException e) {
            // The engine fails a run in which every item was rejected, but that is for the outer run to judge.
            if (!ended || e.result().rejected() < calls - 1) {
                throw e;
            }
        }
        workspace.database.checkStop();
    }

    /** Hands nothing on, so that no batch holds the rows in memory. */
    private List<Row> add(StagedTable target, Row row, boolean asRead) throws InterruptedException {
        try {
            target.add(
                    row,
                    asRead ? Objects.requireNonNullElse(origin.input(), row).header() : null);
            return List.of();
        } catch (SQLException e) {
            throw workspace.database.failure(table, e);
        }
    }

    private void spool(Rejection rejection, StagingAction.@Nullable Change change) {
        int point = change != null ? change.number() : givesInputs ? RejectionPoint.AS_INPUT : RejectionPoint.AS_READ;
        boolean afterGood = apart.remove(rejection.position()) || rejection.position() > lastRejected + 1;
        lastRejected = rejection.position();
        workspace.rejected.add(new RejectionPoint(table, point), rejection, afterGood);
    }

    @Override
    public ReaderTraits<Row> traits() {
        return Reader.super.traits().withName(source.traits().name());
    }

    @Override
    public boolean ready() throws Exception {
        return source.ready();
    }

    @Override
    public @Nullable Row read() throws Exception {
        calls++;
        try {
            Object item = source.read();
            ended = item == null;
            return item == null ? null : toRow.apply(item);
        } catch (RejectedItemException e) {
            if (e.followsGoodItems()) {
                apart.add(calls);
            }
            throw e;
        }
    }

    @Override
    public Origin origin() {
        origin = source.origin();
        givesInputs |= origin.input() != null;
        return origin;
    }
}
