package dev.dataflow.benchmarks.harness;

import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The count of some rows and a hash of their values, whatever the order of the rows. */
final class Digest {
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private long count;
    private long sum;

    void add(List<@Nullable Object> row) {
        long hash = FNV_OFFSET;
        for (Object value : row) {
            String text = value == null ? "" : value.toString();
            for (int i = 0; i < text.length(); i++) {
                hash = (hash ^ text.charAt(i)) * FNV_PRIME;
            }
            // No character has these codes, so the ends of values count, and null differs from empty text.
            hash = (hash ^ (value == null ? 0x10000 : 0x10001)) * FNV_PRIME;
        }
        count++;
        // Scrambled, so that the errors of two rows do not cancel in the sum.
        sum += new SplittableRandom(hash).nextLong();
    }

    String hash() {
        return "%016x".formatted(sum);
    }

    void require(Digest expected) {
        if (count != expected.count || sum != expected.sum) {
            throw new IllegalStateException("Wrong result: %d rows with hash %s instead of %d with %s."
                    .formatted(count, hash(), expected.count, expected.hash()));
        }
    }
}
