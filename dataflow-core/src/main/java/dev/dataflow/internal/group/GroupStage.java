package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.FilePosition;
import dev.dataflow.internal.commit.BatchWeigher;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.Stage;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes lines and hands on groups. Where it is given {@link RepeatedKeys}, it fails the run if a key comes again. */
public final class GroupStage implements Stage {
    private final Grouping grouping;
    private final String name;
    private final @Nullable RepeatedKeys keys;
    private final @Nullable GroupSpool spool;
    private final Stage next;
    private final GroupOutput output;
    private final LineSorter sorter;
    private final BatchWeigher weigher = new BatchWeigher();
    private final boolean readsToEnd;

    private String file = "";
    private @Nullable Object lastKey;
    private String lastText = "";

    /** @param spool holds the groups back until their keys have been checked */
    GroupStage(
            DataflowPlan plan,
            RunContext run,
            long allowed,
            @Nullable RepeatedKeys keys,
            @Nullable GroupSpool spool,
            Stage next) {
        this.grouping = Objects.requireNonNull(plan.grouping());
        this.name = plan.steps().size() > grouping.step()
                ? plan.steps().get(grouping.step()).name()
                : "group";
        this.keys = keys;
        this.spool = spool;
        this.next = next;
        this.output = new GroupOutput(name, grouping.step(), allowed, spool == null ? next::accept : spool::add);
        Consumer<Line> firstLines = keys == null ? line -> {} : keys::add;
        this.sorter = plan.replay() == null
                ? new NeighbourSorter(grouping, run, firstLines, output::emit)
                : new ReplaySorter(grouping, name, firstLines, output);
        // A group within the limit is half a group if its key comes again beyond it. A dry run stores none.
        this.readsToEnd = keys != null && !run.isDryRun();
    }

    public boolean wantsMore() {
        return readsToEnd || !output.isFull();
    }

    @Override
    public void accept(Outcome outcome) {
        FilePosition place = outcome.after instanceof FilePosition known ? known : null;
        if (place != null && !place.file().equals(file)) {
            sorter.flush();
            file = place.file();
        }
        if (outcome.isLive() || outcome.isRefused()) {
            sorter.add(lineOf(outcome));
        } else if (!sorter.addFiltered(outcome)) {
            output.emit(List.of(), 1, outcome.after);
        }
        if (place != null && place.endsFile()) {
            release();
        }
    }

    private Line lineOf(Outcome outcome) {
        Line line = new Line(outcome, outcome.size > 0 ? outcome.size : weigher.weigh(outcome), file);
        if (outcome.isRefused()) {
            if (outcome.followsGoodItems()) {
                throw new DataflowException(
                        "The reader gives its bad lines apart from their neighbours, so their groups cannot be told. Correct %s, or group straight from the file: %s"
                                .formatted(outcome.place(), outcome.reason()));
            }
            return line;
        }
        try {
            Object key = grouping.key().of(outcome.value());
            line.text = key != null && key.equals(lastKey) ? lastText : KeyText.of(key);
            if (line.text.isEmpty()) {
                throw new RejectedItemException("The line has no key to group by.");
            }
            line.key = key;
            lastKey = key;
            lastText = line.text;
        } catch (Exception e) {
            if (!Faults.rejectsInStep(e)) {
                throw new DataflowException(
                        "'%s' failed at %s: %s".formatted(name, outcome.place(), Faults.describe(e)), e);
            }
            outcome.reject(name, grouping.step(), Faults.describe(e), 0);
        }
        return line;
    }

    private void release() {
        sorter.flush();
        if (keys != null) {
            keys.check();
        }
        if (spool != null) {
            spool.release(next);
        }
    }

    /** The source has ended, and with it the last group. */
    public void end() {
        release();
        next.drain();
    }

    @Override
    public void nudge() {
        next.nudge();
    }

    /** Keeps the open group, whose next line may be where the run has failed. */
    @Override
    public void drain() {
        next.drain();
    }
}
