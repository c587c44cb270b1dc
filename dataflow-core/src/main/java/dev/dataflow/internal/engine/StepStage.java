package dev.dataflow.internal.engine;

import dev.dataflow.Step;
import dev.dataflow.internal.Faults;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Runs a step on the job's thread, and turns its results and failures into outcomes. */
final class StepStage implements Stage {
    final RunMeters.Meter meter;

    private final StepPlan plan;
    private final Step<Object, ?> step;
    private final RunTicker ticker;
    private final Stage next;
    private final boolean stopsAnywhere;

    /** @param stopsAnywhere whether items under way may be dropped on a stop, because no step has had effects on them */
    StepStage(StepPlan plan, RunTicker ticker, boolean stopsAnywhere, Stage next) {
        this.meter = ticker.meters.step(plan.index());
        this.plan = plan;
        this.step = plan.step();
        this.ticker = ticker;
        this.stopsAnywhere = stopsAnywhere;
        this.next = next;
    }

    @Override
    public void accept(Outcome outcome) {
        if (!outcome.isLive()) {
            next.accept(outcome);
            return;
        }
        meter.items++;
        Object result;
        try {
            result = call(outcome.value(), outcome);
        } catch (CallFailed e) {
            failed(outcome, e.failure, 0);
            return;
        }
        succeeded(outcome, result);
    }

    /** The step itself threw, as opposed to a later stage that was nudged while this one waited. */
    static final class CallFailed extends Exception {
        private static final long serialVersionUID = 1L;
        final Exception failure;

        CallFailed(Exception failure) {
            super(null, null, false, false);
            this.failure = failure;
        }
    }

    /** Calls the step, within its rate and with its retries, for the items up to the last one. */
    @Nullable
    Object call(Object item, Outcome last) throws CallFailed {
        for (int retried = 0; ; retried++) {
            awaitTurn(last);
            try {
                return step.apply(item);
            } catch (Exception e) {
                if (Faults.isFatal(e) || !plan.retries(e, retried)) {
                    throw new CallFailed(e);
                }
            }
            ticker.pause(plan.retry().waitNanos(retried), next);
        }
    }

    void awaitTurn(Outcome last) {
        meter.enter();
        if (stopsAnywhere && ticker.isStopping()) {
            throw StageFailure.stopped(next);
        }
        RateLimiter rate = plan.rate();
        if (rate != null) {
            ticker.pause(rate.reserve(), next);
        }
        meter.reached = last.position;
    }

    void succeeded(Outcome outcome, @Nullable Object result) {
        if (result == null) {
            reject(outcome, "The step returned null. Use a filter to drop an item on purpose.", 0);
        } else if (plan.shape() == StepPlan.Shape.EXPAND) {
            expand(outcome, (Iterable<?>) result);
        } else {
            if (plan.shape() != StepPlan.Shape.FILTER) {
                outcome.become(result);
            } else if (!(Boolean) result) {
                outcome.filter();
            }
            next.accept(outcome);
        }
    }

    void failed(Outcome outcome, Throwable failure, int elementsHandedOn) {
        if (!Faults.rejectsInStep(failure)) {
            throw fatal(outcome, failure);
        }
        reject(outcome, Faults.describe(failure), elementsHandedOn);
    }

    StageFailure fatal(Outcome outcome, Throwable failure) {
        return StageFailure.of("'%s' failed at %s".formatted(plan.name(), outcome.place()), failure, next);
    }

    private void reject(Outcome outcome, String reason, int elementsHandedOn) {
        meter.rejected++;
        outcome.reject(plan.name(), plan.index(), reason, elementsHandedOn);
        next.accept(outcome);
    }

    private void expand(Outcome parent, Iterable<?> elements) {
        ReplayRoute route = parent.replayed;
        // A replay hands on only what was not written: the one element that was rejected, or the rest after a failure.
        boolean onlyOne = route != null && parent.depth() < route.elements().size();
        int first = 0;
        if (route != null && onlyOne) {
            first = route.elements().get(parent.depth());
        } else if (route != null && route.step() == plan.index()) {
            first = route.fromElement();
        }
        Iterator<?> iterator = null;
        // Each element is held until the one after it is known, so that the last can be marked as such.
        Object held = null;
        boolean holding = false;
        for (int index = 0; ; index++) {
            Object element = null;
            boolean more;
            meter.enter();
            try {
                iterator = iterator == null ? elements.iterator() : iterator;
                more = !(onlyOne && holding) && iterator.hasNext();
                if (more) {
                    element = iterator.next();
                }
            } catch (RuntimeException e) {
                if (holding) {
                    handOn(parent.child(index - 1, held, false), held);
                }
                failed(parent, e, Math.max(index, onlyOne ? 0 : first));
                return;
            }
            if (holding) {
                handOn(parent.child(index - 1, held, !more), held);
            }
            if (!more) {
                break;
            }
            held = element;
            holding = index >= first;
        }
        if (!holding && onlyOne) {
            reject(parent, "It no longer expands into element %d, which was the one rejected.".formatted(first + 1), 0);
        } else if (!holding) {
            parent.filter();
            next.accept(parent);
        }
    }

    private void handOn(Outcome child, @Nullable Object element) {
        if (element == null) {
            reject(child, "The step gave a null element.", 0);
        } else {
            next.accept(child);
        }
    }

    @Override
    public void nudge() {
        next.nudge();
    }

    @Override
    public void drain() {
        next.drain();
    }
}
