package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Journal;
import dev.dataflow.Result;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.Parcel;
import dev.dataflow.shipper.Subscriber;
import java.util.function.Supplier;

/**
 * Makes any {@link Writer} a subscriber of the shipper. It runs each parcel as a dataflow, so that the writer is called
 * as it is anywhere else.
 */
public record WriterSubscriber<T>(
        @Override String name, Step<Change, T> step, Supplier<? extends Writer<? super T>> writer)
        implements Subscriber {

    @Override
    public void deliver(Parcel parcel) throws InterruptedException {
        Journal refusing = Journal.inMemory(
                rejection -> parcel.refuse(Math.toIntExact(rejection.position() - 1), rejection.reason()));
        try {
            Result result = DataflowBuilder.from(parcel.changes())
                    .<T>step(step)
                    .writer(writer.get())
                    .failAfterRejectionsInARow(Integer.MAX_VALUE)
                    .build()
                    .run(RunOptions.defaults().withJournal(refusing));
            if (result.stopped()) {
                throw new InterruptedException();
            }
        } catch (RunFailedException e) {
            // A run fails if all its items are rejected, but each of them has been refused with its own reason.
            if (e.result().rejected() < parcel.changes().size()) {
                throw e;
            }
        }
    }
}
