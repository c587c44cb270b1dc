package dev.dataflow.internal.engine;

import dev.dataflow.internal.Faults;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Keeps several calls of a step in flight, and hands their results on in the order of the items. */
final class ScaledStage implements Stage {
    /** Results that may wait behind a slow item, for each call in flight, before the stage waits too. */
    private static final int WAITING_PER_CALL = 4;

    private static final int MAX_PASSING = 50_000;
    private static final long WAIT_MILLIS = 50;

    final RunThreads threads;

    private final StepPlan plan;
    private final StepStage results;
    private final RunTicker ticker;
    private final Stage next;
    private final Semaphore calls;
    private final Deque<Pending> window = new ArrayDeque<>();
    private int live;
    private volatile boolean doomed;

    private record Pending(Outcome outcome, @Nullable CompletableFuture<@Nullable Object> result) {}

    ScaledStage(StepPlan plan, RunTicker ticker, StepStage results, Stage next) {
        this.plan = plan;
        this.ticker = ticker;
        this.results = results;
        this.next = next;
        this.calls = new Semaphore(plan.scale());
        this.threads = new RunThreads("step", plan.shape() == StepPlan.Shape.PROMISE ? 1 : plan.scale());
    }

    @Override
    public void accept(Outcome outcome) {
        while (live >= (long) WAITING_PER_CALL * plan.scale() || window.size() - live >= MAX_PASSING) {
            handOnFirst();
        }
        window.add(new Pending(outcome, outcome.isLive() ? start(outcome) : null));
        handOnFinished();
    }

    private CompletableFuture<@Nullable Object> start(Outcome outcome) {
        results.meter.items++;
        results.meter.enter();
        try {
            while (!calls.tryAcquire(WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                nudge();
                results.meter.enter();
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
        // A call has failed the run: reach it and report it, without starting others whose results would be lost.
        while (doomed && !window.isEmpty()) {
            handOnFirst();
        }
        results.awaitTurn(outcome);
        live++;
        return attempt(outcome.value(), 0, plan.shape() == StepPlan.Shape.PROMISE ? Runnable::run : threads)
                .whenComplete((result, failure) -> {
                    if (failure != null && !Faults.rejectsInStep(failure)) {
                        doomed = true;
                    }
                    calls.release();
                });
    }

    private CompletableFuture<@Nullable Object> attempt(Object item, int retried, Executor executor) {
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        executor.execute(() -> call(item, result));
        return result.exceptionallyCompose(failure -> {
            if (Faults.isFatal(failure) || !plan.retries(failure, retried) || ticker.isStopping()) {
                return CompletableFuture.failedFuture(failure);
            }
            RateLimiter rate = plan.rate();
            long wait = Math.max(plan.retry().waitNanos(retried), rate == null ? 0 : rate.reserve());
            return attempt(item, retried + 1, CompletableFuture.delayedExecutor(wait, TimeUnit.NANOSECONDS, threads));
        });
    }

    private void call(Object item, CompletableFuture<@Nullable Object> result) {
        try {
            Object returned = plan.step().apply(item);
            if (plan.shape() == StepPlan.Shape.PROMISE && returned instanceof CompletionStage<?> promise) {
                promise.whenComplete((value, failure) -> {
                    if (failure == null) {
                        result.complete(value);
                    } else {
                        result.completeExceptionally(failure);
                    }
                });
            } else {
                result.complete(returned);
            }
        } catch (Throwable failure) {
            result.completeExceptionally(failure);
        }
    }

    private void handOnFinished() {
        for (Pending first = window.peek();
                first != null && (first.result == null || first.result.isDone());
                first = window.peek()) {
            handOnFirst();
        }
    }

    private void handOnFirst() {
        Pending first = window.remove();
        if (first.result == null) {
            next.accept(first.outcome);
            return;
        }
        live--;
        while (true) {
            results.meter.enter();
            try {
                results.succeeded(first.outcome, first.result.get(WAIT_MILLIS, TimeUnit.MILLISECONDS));
                return;
            } catch (ExecutionException e) {
                results.failed(first.outcome, e, 0);
                return;
            } catch (TimeoutException e) {
                next.nudge();
            } catch (InterruptedException e) {
                throw interrupted();
            }
        }
    }

    private StageFailure interrupted() {
        Thread.currentThread().interrupt();
        return StageFailure.stopped(next);
    }

    @Override
    public void nudge() {
        handOnFinished();
        next.nudge();
    }

    @Override
    public void drain() {
        while (!window.isEmpty()) {
            handOnFirst();
        }
        next.drain();
    }
}
