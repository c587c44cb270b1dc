package dev.dataflow.job;

import java.time.Instant;

/**
 * One entry of a job's stored log.
 *
 * @param level {@code ERROR}, {@code WARN}, {@code INFO}, {@code DEBUG} or {@code TRACE}
 */
public record LogLine(Instant at, String level, String message) {}
