package dev.dataflow.jdbc;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.dataflow.ChangeSet;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.JobContext;
import dev.dataflow.Result;
import dev.dataflow.RowChange;
import dev.dataflow.RunHeldException;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.testing.RecordingJournal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A job with an id and a journal that outlives its attempts, outside the job store. */
final class FakeJob {
    private static final AtomicLong IDS = new AtomicLong();

    final long id = IDS.incrementAndGet();
    final RecordingJournal journal = new RecordingJournal();
    final List<Long> superseded = new ArrayList<>();
    private final JobContext plain = JobContext.standalone();
    private final Supplier<Dataflow> dataflow;

    FakeJob(Supplier<Dataflow> dataflow) {
        this.dataflow = dataflow;
    }

    FakeJob(List<?> items, Writer<Object> writer) {
        this(() -> DataflowBuilder.from(items).writer(writer).build());
    }

    RunOptions options() {
        return RunOptions.of(Flows.proxy(JobContext.class, (self, method, arguments) -> switch (method.getName()) {
                    case "id" -> id;
                    case "supersedes" -> superseded.add((Long) arguments[0]);
                    default -> method.invoke(plain, arguments);
                }))
                .withJournal(journal);
    }

    Result run() {
        return dataflow.get().run(options());
    }

    Result run(UnaryOperator<RunOptions> how) {
        return dataflow.get().run(how.apply(options()));
    }

    Result runDry() {
        return run(RunOptions::withDryRun);
    }

    /** Runs it, and gives the reason why it is held. */
    String hold() {
        return assertThrows(RunHeldException.class, this::run).getMessage();
    }

    List<ChangeSet> sets() {
        return dataflow.get().changeSets(id, plain.slot().toInstant());
    }

    List<RowChange> changes() {
        return Flows.read(ChangeSet.changesOf(sets()));
    }

    FakeJob approved() {
        sets().forEach(ChangeSet::approve);
        return this;
    }

    FakeJob undo() {
        return new FakeJob(() -> ChangeSet.undo(sets()));
    }
}
