package dev.dataflow.internal.engine;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.commit.BatchWeigher;
import java.util.ArrayList;
import java.util.List;

/** Gathers items for a step that takes many at once. */
final class BatchStepStage implements Stage {
    private static final int HOLD_TICKS = 2;
    private static final int MAX_PASSING = 50_000;

    private final StepPlan plan;
    private final StepStage results;
    private final RunTicker ticker;
    private final BatchWeigher weigher = new BatchWeigher();
    private List<Outcome> held = new ArrayList<>();
    private int live;
    private long bytes;
    private int heldSince;

    BatchStepStage(StepPlan plan, RunTicker ticker, StepStage results) {
        this.plan = plan;
        this.ticker = ticker;
        this.results = results;
    }

    @Override
    public void accept(Outcome outcome) {
        if (held.isEmpty()) {
            heldSince = ticker.ticks();
        }
        held.add(outcome);
        live += outcome.isLive() ? 1 : 0;
        bytes += weigher.weigh(outcome);
        if (live == 0
                || live >= plan.batchSize()
                || held.size() - live >= MAX_PASSING
                || bytes >= BatchWeigher.BATCH_BYTES) {
            flush();
        }
    }

    private void flush() {
        List<Outcome> outcomes = held;
        held = new ArrayList<>();
        results.meter.items += live;
        live = 0;
        bytes = 0;
        run(outcomes);
    }

    private void run(List<Outcome> outcomes) {
        List<Outcome> asked = outcomes.stream().filter(Outcome::isLive).toList();
        List<?> answers = List.of();
        if (!asked.isEmpty()) {
            try {
                answers = (List<?>)
                        results.call(asked.stream().map(Outcome::value).toList(), asked.get(asked.size() - 1));
            } catch (StepStage.CallFailed e) {
                narrowDown(outcomes, asked, e.failure);
                return;
            }
        }
        if (answers == null || answers.size() != asked.size()) {
            String problem = "It was given %d items and returned %s. Return one result for each item, in order."
                    .formatted(asked.size(), answers == null ? "null" : answers.size());
            throw results.fatal(asked.get(0), new DataflowException(problem));
        }
        var answer = answers.listIterator();
        for (Outcome outcome : outcomes) {
            if (outcome.isLive()) {
                int index = answer.nextIndex();
                Object result;
                try {
                    result = answer.next();
                } catch (RejectedItemException e) {
                    answer = answers.listIterator(index + 1);
                    results.failed(outcome, e, 0);
                    continue;
                }
                results.succeeded(outcome, result);
            } else {
                results.accept(outcome);
            }
        }
    }

    private void narrowDown(List<Outcome> outcomes, List<Outcome> asked, Exception failure) {
        if (asked.size() == 1) {
            for (Outcome outcome : outcomes) {
                if (outcome.isLive()) {
                    results.failed(outcome, failure, 0);
                } else {
                    results.accept(outcome);
                }
            }
        } else if (Faults.rejectsInStep(failure) && !plan.hasEffects() && !plan.keepsState()) {
            int middle = outcomes.indexOf(asked.get(asked.size() / 2));
            run(outcomes.subList(0, middle));
            run(outcomes.subList(middle, outcomes.size()));
        } else {
            // Calling it again would repeat whatever it did for the items before the bad one.
            throw results.fatal(asked.get(0), failure);
        }
    }

    @Override
    public void nudge() {
        if (!held.isEmpty() && ticker.ticks() - heldSince >= HOLD_TICKS) {
            flush();
        }
        results.nudge();
    }

    @Override
    public void drain() {
        flush();
        results.drain();
    }
}
