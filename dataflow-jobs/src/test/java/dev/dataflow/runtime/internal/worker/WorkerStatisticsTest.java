package dev.dataflow.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.job.Job;
import dev.dataflow.job.RunSummary;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerStatisticsTest {
    private final WorkerStatistics statistics = new WorkerStatistics("jobs", false);

    @Test
    void aJobThatWaitsForItsRetryCountsAsFailed() {
        statistics.settled(job(Job.Status.PENDING, 1), true);

        assertThat(statistics.summary()).isEqualTo(new RunSummary(0, 0, 1, 0));
    }

    @Test
    void aRetryThatIsReportedAfterTheNextAttemptCountsForNothing() {
        statistics.settled(job(Job.Status.COMPLETED, 2), true);
        statistics.settled(job(Job.Status.PENDING, 1), true);

        assertThat(statistics.summary()).isEqualTo(new RunSummary(0, 1, 0, 0));
    }

    private static Job job(Job.Status status, int attempt) {
        String error = status == Job.Status.PENDING ? "It failed." : null;
        return new Job(
                1,
                "load",
                "load",
                "{}",
                status,
                attempt,
                0,
                false,
                null,
                null,
                null,
                null,
                null,
                null,
                Instant.EPOCH,
                Instant.EPOCH,
                null,
                null,
                null,
                null,
                null,
                Counts.ZERO,
                null,
                null,
                error,
                List.of(),
                List.of(),
                List.of(),
                null);
    }
}
