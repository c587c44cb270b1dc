package dev.dataflow.elasticsearch;

/**
 * An {@link Operation} that the search server did not apply, and why.
 *
 * @param position its place among the operations given, from 0
 * @param retryable whether the server was busy or at fault, so that the same operation may succeed later
 */
public record Refusal(int position, String reason, boolean retryable) {}
