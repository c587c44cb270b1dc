package dev.dataflow;

/**
 * A place between two items of a source. It is immutable, and is turned into text only when a checkpoint is stored,
 * perhaps on another thread.
 */
@FunctionalInterface
public interface Position {

    /** The text that {@link RunContext#resumeFrom} gives back, with whatever shows that the source is unchanged. */
    String encode();
}
