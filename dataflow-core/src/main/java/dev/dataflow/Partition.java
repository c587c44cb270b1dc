package dev.dataflow;

/**
 * One share of a job's source. It is stored, and runs as a job of its own.
 *
 * @param label a few words for people, such as {@code lines 2 to 5000}
 * @param value whatever {@link DataflowType#build} needs in order to read this share and no other
 * @see DataflowType#partitions
 */
public record Partition(String label, String value) {

    /** The most partitions that one job may have. */
    public static final int MAX_COUNT = 1_000;

    /** Refuses a number of partitions that no job can have. */
    public static void checkCount(int count) {
        if (count < 1 || count > MAX_COUNT) {
            throw new UsageException("A job cannot have %d partitions. Give 1 to %d.".formatted(count, MAX_COUNT));
        }
    }
}
