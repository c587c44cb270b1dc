package dev.dataflow.internal.engine;

import dev.dataflow.Step;
import dev.dataflow.internal.Faults;
import org.jspecify.annotations.Nullable;

/**
 * A step and how to run it.
 *
 * @param scale the items in flight; 0 runs the step on the job's thread
 */
public record StepPlan(
        Step<Object, ?> step,
        Shape shape,
        int index,
        String name,
        int scale,
        int batchSize,
        @Nullable RateLimiter rate,
        RetryPolicy retry,
        boolean hasEffects,
        boolean keepsState) {

    /** What the step's result means. */
    public enum Shape {
        CONVERT,
        FILTER,
        EXPAND,
        PROMISE,
        BATCH
    }

    @SuppressWarnings("unchecked")
    public static StepPlan of(Step<?, ?> step, Shape shape, int index) {
        String name = step.name();
        return new StepPlan(
                (Step<Object, ?>) step,
                shape,
                index,
                name == null ? "step " + (index + 1) : name,
                0,
                1,
                null,
                RetryPolicy.DEFAULT,
                step.hasEffects(),
                step.keepsState());
    }

    public StepPlan withName(String other) {
        return new StepPlan(step, shape, index, other, scale, batchSize, rate, retry, hasEffects, keepsState);
    }

    public StepPlan withScale(int inFlight) {
        if (shape == Shape.BATCH) {
            throw new IllegalStateException("A batch step cannot have a scale. Give it a larger batch instead.");
        }
        RunLimits.requirePositive(inFlight, "scale");
        return new StepPlan(step, shape, index, name, inFlight, batchSize, rate, retry, hasEffects, keepsState);
    }

    public StepPlan withBatchSize(int items) {
        RunLimits.requirePositive(items, "batch size");
        return new StepPlan(step, shape, index, name, scale, items, rate, retry, hasEffects, keepsState);
    }

    public StepPlan withRate(RateLimiter other) {
        return new StepPlan(step, shape, index, name, scale, batchSize, other, retry, hasEffects, keepsState);
    }

    public StepPlan withRetry(RetryPolicy other) {
        return new StepPlan(step, shape, index, name, scale, batchSize, rate, other, hasEffects, keepsState);
    }

    public StepPlan withEffects() {
        return new StepPlan(step, shape, index, name, scale, batchSize, rate, retry, true, keepsState);
    }

    public StepPlan withState() {
        return new StepPlan(step, shape, index, name, scale, batchSize, rate, retry, hasEffects, true);
    }

    /** Whether to call the step again after this failure, when it has been retried so often already. */
    boolean retries(Throwable failure, int retried) {
        // After a timeout the effect may have happened; only a call that is known not to have is made again.
        return retried < retry.times() && (hasEffects ? Faults.neverHappened(failure) : Faults.isTransient(failure));
    }
}
