package dev.dataflow.internal.engine;

import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.internal.Faults;
import java.util.Objects;

/** Does the only writer's {@link Writer#conversionAhead conversion} of each item, while the batch before is written. */
final class ConversionStage implements Stage {
    private final Step<Object, Object> conversion;
    private final String writer;
    private final int steps;
    private final RunMeters.Meter meter;
    private final Stage next;

    ConversionStage(DataflowPlan plan, Step<Object, Object> conversion, RunMeters meters, Stage next) {
        this.conversion = conversion;
        this.writer = plan.writerName(0);
        this.steps = plan.steps().size();
        this.meter = meters.writer(0);
        this.next = next;
    }

    @Override
    public void accept(Outcome outcome) {
        if (outcome.isLive()) {
            meter.enter();
            try {
                outcome.convert(Objects.requireNonNull(conversion.apply(outcome.value())));
            } catch (Exception e) {
                failed(outcome, e);
            }
        }
        next.accept(outcome);
    }

    private void failed(Outcome outcome, Exception failure) {
        if (!Faults.rejectsInWriter(failure)) {
            throw StageFailure.ofPart("'%s' failed at %s".formatted(writer, outcome.place()), failure, next);
        }
        meter.rejectedAhead++;
        outcome.refuse("", Faults.describe(failure));
        outcome.blameWriter(writer, steps, 0);
    }

    @Override
    public void nudge() {
        next.nudge();
    }

    @Override
    public void drain() {
        next.drain();
    }

    @Override
    public void close() {
        next.close();
    }
}
