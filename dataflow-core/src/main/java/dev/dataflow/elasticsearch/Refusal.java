package dev.dataflow.elasticsearch;

/**
 * An operation that was not applied.
 *
 * @param position its place among the operations given, from 0
 * @param passing whether the server was only busy, so that the same operation may succeed later
 */
public record Refusal(int position, String reason, boolean passing) {}
