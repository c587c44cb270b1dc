package dev.dataflow;

import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a reader is and can do. Start from {@code Reader.super.traits()}, or in a wrapper from the inner reader's.
 *
 * @param name how the reader is called in rejections and reports
 * @param header the source's columns, if it has any and they are known once it is open
 * @param mayRepeat whether resuming may bring again an item that was committed, as a message broker may
 * @param hasEffects whether reading changes the outside world, so that a crashed job is never run again unasked. In a dry run the reader must leave those changes out.
 * @param progress how much of the source has been read, from 0 to 1, or NaN; asked a few times a second
 * @param restorer null if the reader cannot replay an {@link Origin#input input}
 * @param <T> the type of the items
 */
public record ReaderTraits<T>(
        String name,
        @Nullable Header header,
        boolean mayRepeat,
        boolean hasEffects,
        DoubleSupplier progress,
        @Nullable Restorer<T> restorer) {
    /**
     * Makes an item from a rejected, perhaps corrected, {@link Origin#input input}. A replay calls this in place of the
     * reader's {@code open} and {@code read}, so the source need not exist any more, and {@code close} at its end.
     *
     * @param <T> the type of the items
     */
    @FunctionalInterface
    public interface Restorer<T> {
        /** @throws RejectedItemException if the input is still bad */
        T restore(Row input, RunContext context) throws Exception;
    }

    static <T> ReaderTraits<T> defaults() {
        return new ReaderTraits<>("reader", null, false, false, () -> Double.NaN, null);
    }

    public ReaderTraits<T> withName(String other) {
        return new ReaderTraits<>(other, header, mayRepeat, hasEffects, progress, restorer);
    }

    public ReaderTraits<T> withHeader(@Nullable Header other) {
        return new ReaderTraits<>(name, other, mayRepeat, hasEffects, progress, restorer);
    }

    public ReaderTraits<T> withRepeats() {
        return new ReaderTraits<>(name, header, true, hasEffects, progress, restorer);
    }

    public ReaderTraits<T> withEffects(boolean any) {
        return new ReaderTraits<>(name, header, mayRepeat, any, progress, restorer);
    }

    public ReaderTraits<T> withProgress(DoubleSupplier share) {
        return new ReaderTraits<>(name, header, mayRepeat, hasEffects, share, restorer);
    }

    public <U> ReaderTraits<U> withRestorer(@Nullable Restorer<U> other) {
        return new ReaderTraits<>(name, header, mayRepeat, hasEffects, progress, other);
    }

    /** Calls the restorer, and fails the run if there is none. */
    public T restore(Row input, RunContext context) throws Exception {
        if (restorer == null) {
            throw new DataflowException(
                    "The reader '%s' cannot replay its rejections. Give its traits a restorer.".formatted(name));
        }
        return restorer.restore(input, context);
    }
}
