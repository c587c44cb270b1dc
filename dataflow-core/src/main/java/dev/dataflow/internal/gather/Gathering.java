package dev.dataflow.internal.gather;

import dev.dataflow.Batch;
import dev.dataflow.ChangeSet;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.commit.WriterBatch;
import dev.dataflow.internal.commit.WriterPlan;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RunState;
import dev.dataflow.internal.engine.StepPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Where the writers of a run that gather their rows meet the engine. They join when they are prepared, through any wrapper. */
public final class Gathering {
    /** Begins the names of the decisions that belong to one job, and that no replay or restart inherits. */
    public static final String TOPIC = "change set: ";

    public final Receipts receipts;
    final List<Member> members = new CopyOnWriteArrayList<>();
    private final Map<String, String> settled;
    private final List<String> names = new ArrayList<>();

    private List<WriterTraits.Target> targets = List.of();

    /** For the engine's writers and those behind their conversions, the conversions that lead to each. */
    private final IdentityHashMap<Writer<?>, List<Step<Object, ?>>> routes = new IdentityHashMap<>();

    private @Nullable String early;
    private int firstFinalStep;
    private boolean idle;
    private boolean held;

    /** Marks the target of a sync, which takes its source for the whole of what the table is to hold. */
    public interface OfSync extends ChangeSet.Finder {}

    /** @param route null unless it is known what becomes of an item between the last step and its writer */
    record Member(GatheredChanges changes, @Nullable List<Step<Object, ?>> route) {}

    public Gathering(Map<String, String> settled) {
        this.settled = settled;
        this.receipts = new Receipts(settled);
    }

    public static Gathering of(RunContext context) {
        if (context instanceof RunState state) {
            return state.run().gathering;
        }
        throw new UsageException("This writer needs the context that its dataflow's run gives. Pass that on to it.");
    }

    /** @param running the declared writers, or their stand-ins in a dry run */
    public void expect(List<WriterPlan> declared, List<WriterPlan> running, List<StepPlan> steps) {
        running.forEach(writer -> routes.put(writer.writer(), List.of()));
        targets = new ArrayList<>();
        for (WriterPlan writer : declared) {
            for (WriterTraits.Target target : writer.traits().targets()) {
                targets.add(target);
                early = target.changeSets() == null && target.guarantee() != Guarantee.ALL_OR_NOTHING
                        ? writer.name()
                        : early;
            }
        }
        for (StepPlan step : steps) {
            firstFinalStep = step.shape() == StepPlan.Shape.FILTER ? firstFinalStep : step.index() + 1;
        }
    }

    /** How many writes into change sets an item may cause. */
    public int writes() {
        int writes = 0;
        for (WriterTraits.Target target : targets) {
            writes += target.changeSets() == null ? 0 : 1;
        }
        return writes;
    }

    /** Notes that an item has given several rows to one table, as its elements do. */
    public void noteElements() {
        settled.put(TOPIC + "elements", "");
    }

    /** Whether an item that is refused in one place may have been written in another. */
    boolean mayTearItems() {
        return writes() > 1 || settled.containsKey(TOPIC + "elements");
    }

    /** Whether the run writes to nothing else, so that once its rows are gathered it needs its source no more. */
    public boolean isAll() {
        return !targets.isEmpty() && writes() == targets.size();
    }

    public boolean syncs() {
        return targets.stream().anyMatch(target -> target.changeSets() instanceof OfSync);
    }

    /** Notes that no source has arrived, as opposed to an empty one. */
    public void noteIdle() {
        idle = writes() > 0;
    }

    public boolean isIdle() {
        return idle;
    }

    void noteHeld() {
        held = true;
    }

    /** Whether the run has ended with its changes held. */
    public boolean isHeld() {
        return held;
    }

    /** Fails if another writer would publish items while this table's may yet be held back. */
    public void requireNoEarlyWriter(String table) {
        if (early != null) {
            throw new UsageException(
                    "'%s' would publish rows before it is known whether those of the table '%s' are applied. Make it atomic too, or feed it from this job's changes in a dataflow of its own."
                            .formatted(early, table));
        }
    }

    /** How many writers of this table have asked before. */
    public synchronized int placeOf(String table) {
        names.add(table);
        return Collections.frequency(names, table) - 1;
    }

    public void join(GatheredChanges changes, Writer<?> writer) {
        members.add(new Member(changes, routes.get(writer)));
    }

    /** Notes that a writer gives each item to an inner one in another form, before that is prepared. */
    @SuppressWarnings("unchecked") // It is tried on rejected items, and any failure is caught.
    public static void noteConversion(RunContext context, Writer<?> outer, Step<?, ?> conversion, Writer<?> inner) {
        if (context instanceof RunState state) {
            IdentityHashMap<Writer<?>, List<Step<Object, ?>>> routes = state.run().gathering.routes;
            List<Step<Object, ?>> before = routes.get(outer);
            if (before != null) {
                routes.put(
                        inner,
                        Stream.concat(before.stream(), Stream.of((Step<Object, ?>) conversion))
                                .toList());
            }
        }
    }

    /** How many items the run had had before this one. */
    public static long numberOf(Batch<?> batch, int index) {
        return ((WriterBatch<?>) batch).outcome(index).number;
    }

    public String receiptOf(Batch<?> batch, int index) {
        WriterBatch<?> own = (WriterBatch<?>) batch;
        return receipts.of(own.outcome(index), own.writer());
    }

    /** Shows each member a batch's rejections, in the batch's transaction. */
    public void showRejected(List<Outcome> outcomes, Connections transaction) throws Exception {
        for (Member member : members) {
            List<GatheredChanges.RejectedItem> items = new ArrayList<>();
            for (Outcome outcome : outcomes) {
                if (outcome.isRefused()) {
                    for (GatheredChanges.RejectedItem item :
                            outcome.asRejected(member.route == null ? Integer.MAX_VALUE : firstFinalStep)) {
                        items.add(member.route == null || outcome.isConverted() ? item : converted(item, member.route));
                    }
                }
            }
            if (!items.isEmpty()) {
                member.changes.keep(transaction.on(member.changes.dataSource()), items);
            }
        }
    }

    /** The item in the form in which its table would have got it, since only that has the key's columns. */
    private static GatheredChanges.RejectedItem converted(
            GatheredChanges.RejectedItem item, List<Step<Object, ?>> route) {
        if (route.isEmpty()) {
            return item;
        }
        Object value = item.value();
        try {
            for (Step<Object, ?> conversion : route) {
                value = value == null ? null : conversion.apply(value);
            }
        } catch (Exception e) {
            // It was rejected before it had all that the conversion needs. Its input may still show the key.
            value = null;
        }
        return new GatheredChanges.RejectedItem(item.number(), value, item.input(), item.asWritten() && value != null);
    }

    /** Gives a batch's transaction on a data source. */
    public interface Connections {
        Connection on(DataSource dataSource) throws SQLException;
    }
}
