package dev.dataflow.test;

import dev.dataflow.ChangeSet;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.RowChange;
import dev.dataflow.test.internal.SimulatedJob;
import java.util.ArrayList;
import java.util.List;

/** A {@link TestJob} that a guard has held. Its tables are as they were. */
public final class HeldRun {
    private final TestJob test;
    private final SimulatedJob job;
    private final String reason;

    HeldRun(TestJob test, SimulatedJob job, String reason) {
        this.test = test;
        this.job = job;
        this.reason = reason;
    }

    /** Says which guards have tripped, and by how much. */
    public String reason() {
        return reason;
    }

    /** What the job would change. */
    public List<RowChange> changes() throws Exception {
        List<RowChange> changes = new ArrayList<>();
        DataflowBuilder.from(ChangeSet.changesOf(test.changeSets(job)))
                .writer(changes::add)
                .run();
        return changes;
    }

    /**
     * Applies the changes, as {@code job:approve} does.
     *
     * @throws RunHeldException if the table has changed meanwhile, so that the job is held again
     */
    public TestRun approve() throws Exception {
        test.changeSets(job).stream()
                .filter(set -> set.state() != ChangeSet.State.APPLIED)
                .forEach(ChangeSet::approve);
        job.journal().recover();
        return test.attempt(job);
    }
}
