package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Partition;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.worker.OutcomePolicy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. {@link OutcomePolicy} decides what that means for the job. */
public sealed interface AttemptOutcome {
    /**
     * @param watermark null unless it is to move
     * @param stored the job, if it has completed with its last batch and there is no more to store
     */
    record Completed(
            List<String> outputs,
            List<String> preview,
            @Nullable JobWatermark watermark,
            ScheduleMemory memory,
            @Nullable Job stored)
            implements AttemptOutcome {}

    /** @param notes those of the watermark, which the job needs again when its partitions have ended */
    record Split(List<Partition> partitions, @Nullable String watermark, Map<String, String> notes)
            implements AttemptOutcome {}

    /** @param retryable false where another try would be refused in the same way */
    record Failed(String error, boolean retryable) implements AttemptOutcome {}

    /** @param reason which guards have tripped, and by how much */
    record Held(String reason) implements AttemptOutcome {}

    /** Through no fault of the job: its worker died, or the store's database went away. */
    record CutOff(String cause) implements AttemptOutcome {}

    record ShutDown() implements AttemptOutcome {}

    record Cancelled() implements AttemptOutcome {}
}
