package dev.dataflow.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored watermark.
 *
 * @param jobId the job that left it; null if a person set it
 */
public record State(
        StateKey key,
        String value,
        Instant updatedAt,
        @Nullable Long jobId) {}
