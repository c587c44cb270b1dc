package dev.dataflow.internal.engine;

import dev.dataflow.Batch;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.internal.commit.WriterPlace;

/** Converts each item for the only writer's {@link BulkLoad}, while the batch before is written. */
record ConversionStage(
        BulkLoad<Object, Object> load, RowPacker packer, WriterPlace writer, RunMeters.Meter meter, Stage next)
        implements Stage {
    @Override
    public void accept(Outcome outcome) {
        if (outcome.isLive()) {
            meter.enter();
            try {
                outcome.convert(load.convert(outcome.value()), packer);
            } catch (Exception e) {
                failed(outcome, e);
            }
        }
        next.accept(outcome);
    }

    private void failed(Outcome outcome, Exception failure) {
        if (!Faults.rejectsInWriter(failure)) {
            throw StageFailure.ofPart("'%s' failed at %s".formatted(writer.name(), outcome.place()), failure, next);
        }
        outcome.refuse(writer, "", Faults.describe(failure), Batch.Cause.INVALID);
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
