package dev.dataflow.shipper.internal.delivery;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Reads or updates the shipper's queue on another thread, while a subscriber is busy with a delivery. */
final class BackgroundQueueWork<T> {
    private static final ThreadFactory THREADS = daemons("queue");

    private final CompletableFuture<T> result;

    BackgroundQueueWork(Supplier<T> work) {
        result = CompletableFuture.supplyAsync(
                work, task -> THREADS.newThread(task).start());
    }

    static ThreadFactory daemons(String name) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("dataflow-shipper-" + name + "-");
        threads.setDaemon(true);
        return threads;
    }

    /** Waits even if interrupted, and throws what the work threw. */
    T await() {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
