package dev.dataflow.shipper;

import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.shipper.internal.delivery.WriterSubscriber;
import java.util.function.Supplier;

/**
 * A receiver of the shipper's changes, such as a search index. Declare one as a bean, and list its name in {@code
 * dataflow.shipper.subscribers}.
 *
 * <p>It has its own copy of each model's queue, so its failures hold up no other subscriber. It may be given a change
 * more than once, and must end up the same.
 */
public interface Subscriber {

    /** Letters, digits, dots, hyphens and underscores. */
    String name();

    /**
     * Applies the changes, apart from those that it {@link Parcel#refuse refuses} or {@link Parcel#postpone postpones}.
     * A process makes one call at a time.
     *
     * <p>An exception means that all are delivered again later. If an I/O error or a timeout is among its causes, the
     * shipper allows for the request arriving late: it goes on repeating newer values of these ids for a while.
     */
    void deliver(Parcel parcel) throws Exception;

    /** A subscriber that runs a new writer for each parcel. What the writer rejects is kept as failed. */
    static Subscriber of(String name, Supplier<? extends Writer<? super Change>> writer) {
        return new WriterSubscriber<Change>(name, change -> change, writer);
    }

    /** As {@link #of(String, Supplier)}, with a step that turns each change into one of the writer's items. */
    static <T> Subscriber of(String name, Step<Change, T> step, Supplier<? extends Writer<? super T>> writer) {
        return new WriterSubscriber<>(name, step, writer);
    }
}
