package dev.dataflow.job;

import dev.dataflow.Rejection;
import java.util.List;

/**
 * A job's rejections, counted by reason.
 *
 * @param examined how many rejections were looked at: all, or of very many a sample spread over the whole job
 * @param groups the largest first
 */
public record RejectionSummary(long total, long examined, List<Group> groups) {

    /**
     * The rejections of one stage whose reasons differ only in their values.
     *
     * @param reason with an ellipsis for what differs
     * @param count an estimate if the summary {@link #isEstimate is one}
     * @param example the first that was examined
     */
    public record Group(String stage, String reason, long count, Rejection example) {}

    public RejectionSummary {
        groups = List.copyOf(groups);
    }

    public boolean isEstimate() {
        return examined < total;
    }
}
