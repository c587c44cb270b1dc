package dev.dataflow;

import org.jspecify.annotations.Nullable;

/**
 * Where in its source an item came from.
 *
 * @param line the line on which the item began, from 1; 0 where the source has no lines
 * @param input the item as the source had it, for a reader that has a {@link ReaderTraits#restorer restorer}. A rejection stores it; without it, the item itself is stored.
 * @param size roughly how many bytes it took, which bounds a batch's memory; 0 lets the engine estimate
 */
public record Origin(long line, @Nullable Row input, int size) {
    public static final Origin UNKNOWN = new Origin(0, null, 0);

    public Origin withInput(@Nullable Row other) {
        return new Origin(line, other, size);
    }
}
