package dev.dataflow.internal.commit;

import dev.dataflow.DataflowException;
import dev.dataflow.Position;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A batch that is being committed in the background. */
final class BackgroundCommit {
    /** Gives the position that the reader may then acknowledge. */
    final CompletableFuture<@Nullable Position> done;

    private volatile List<Object> items;

    BackgroundCommit(List<Object> items, Supplier<@Nullable Position> work, Executor threads) {
        this.items = items;
        this.done = CompletableFuture.supplyAsync(work, threads)
                .whenComplete((position, failure) -> this.items = List.of());
    }

    /** What the first writer is given of it; empty once it has ended, so that the next batch does not keep its rows alive. */
    List<Object> items() {
        return items;
    }

    /** Waits for its end, and throws its failure. */
    @Nullable
    Position await() {
        try {
            return done.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DataflowException("The run was interrupted while a batch was being written.", e);
        }
    }
}
