package dev.dataflow;

/**
 * What became of a run's items: {@code read + added == written + filtered + rejected}.
 *
 * @param added the items that one-to-many steps made beyond the one that each was given
 */
public record Counts(long read, long added, long written, long filtered, long rejected) {
    public static final Counts ZERO = new Counts(0, 0, 0, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(
                read + other.read,
                added + other.added,
                written + other.written,
                filtered + other.filtered,
                rejected + other.rejected);
    }
}
