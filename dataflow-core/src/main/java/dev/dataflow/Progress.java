package dev.dataflow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt is getting on, including what it has not committed yet.
 *
 * @param parts the reader, the steps and the writers, in order
 * @param share how much of the source has been read, from 0 to 1; null if the reader cannot tell
 */
public record Progress(List<Part> parts, @Nullable Double share) {

    public enum Kind {
        READER,
        STEP,
        WRITER
    }

    /**
     * @param items how many items it has read or been given
     * @param millis for a writer, its time with each batch and its commit, which may overlap the other parts'. For the
     *     reader and a step, the time that the job's thread spent in it or waiting for it, sampled every 10 ms.
     */
    public record Part(Kind kind, String name, long items, long rejected, long millis) {}

    public Progress {
        parts = List.copyOf(parts);
    }
}
