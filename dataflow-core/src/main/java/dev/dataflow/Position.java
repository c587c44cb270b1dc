package dev.dataflow;

/**
 * A place between two items of a source. It is immutable, and is turned into text only when a checkpoint is stored,
 * perhaps on another thread.
 */
@FunctionalInterface
public interface Position {

    /** The text that {@link RunContext#resumeFrom} gives back, with whatever shows that the source is unchanged. */
    String encode();

    /** Called on the job's thread once every item up to here is committed, so that the reader may acknowledge them. */
    default void committed() throws Exception {}

    /** What a reader does once a position is committed. */
    @FunctionalInterface
    interface Acknowledgement {
        void send() throws Exception;
    }

    /** The position, with something to do when it is {@link #committed}. */
    static Position of(Position position, Acknowledgement acknowledgement) {
        return new Position() {
            @Override
            public String encode() {
                return position.encode();
            }

            @Override
            public void committed() throws Exception {
                position.committed();
                acknowledgement.send();
            }
        };
    }
}
