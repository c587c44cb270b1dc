package dev.dataflow.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.Guarantee;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RowCounts;
import dev.dataflow.WriterTraits;
import dev.dataflow.job.Job;
import dev.dataflow.job.Job.Status;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.LogLine;
import dev.dataflow.testing.TestTypes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The numbers from 1 to 30 go to a writer that counts each as new, changed or unchanged by its remainder of three. */
class StoredRowCountsTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");
    private static final RowCounts ALL = new RowCounts(10, 10, 10, 30);
    private final Load load = new Load();

    static final class Load implements DataflowType<DataflowType.NoOptions> {
        volatile int failAt;
        volatile int rejectAt;
        volatile boolean split;

        @Override
        public List<Partition> partitions(NoOptions options, JobContext job) {
            return split ? List.of(new Partition("low", "0"), new Partition("high", "15")) : List.of();
        }

        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            int base = job.partition().map(it -> Integer.valueOf(it.value())).orElse(0);
            return TestTypes.numbers(split ? 15 : 30)
                    .step(n -> checked(base + n))
                    .writer(new Counting())
                    .batchSize(5)
                    .build();
        }

        private int checked(int number) {
            if (number == failAt) {
                throw new DataflowException("The source broke.");
            }
            if (number == rejectAt) {
                throw new RejectedItemException("Not yet.");
            }
            return number;
        }

        /** It stores a checkpoint of its own, which must keep the counts. */
        @Override
        public Optional<FinalAction> finalAction(NoOptions options, JobContext job) {
            return Optional.of(total -> {});
        }
    }

    static final class Counting implements BatchWriter<Integer> {
        @Override
        public WriterTraits<Integer> traits() throws Exception {
            return BatchWriter.super.traits().withGuarantee(Guarantee.AT_LEAST_ONCE);
        }

        @Override
        public void writeAll(Batch<? extends Integer> batch) {
            for (int n : batch.items()) {
                batch.count(new RowCounts(n % 3 == 0 ? 1 : 0, n % 3 == 1 ? 1 : 0, n % 3 == 2 ? 1 : 0, 1));
            }
        }
    }

    @Test
    void theyGoOnAfterAResumeAndStartAfreshOnARestart() {
        Node node = node(load);
        load.failAt = 18;
        Job resumed = node.jobs.execute(LOAD);
        Job restarted = node.jobs.execute(LOAD);
        assertThat(resumed.rows()).isEqualTo(new RowCounts(5, 5, 5, 15));

        load.failAt = 0;
        node.jobs.retry(resumed.id());
        node.jobs.retryFromStart(restarted.id());
        assertThat(node.jobs.get(restarted.id()).rows()).isNull();
        node.jobs.runPending();

        assertThat(node.jobs.list(JobQuery.newest())).extracting(Job::rows).containsExactly(ALL, ALL);
        assertThat(node.jobs.log(resumed.id()))
                .extracting(LogLine::message)
                .anyMatch(line -> line.contains("30 written (10 new, 10 changed, 10 unchanged, 30 removed)"));
    }

    @Test
    void aParentSumsItsPartitionsAndAReplayHasItsOwn() {
        Node node = node(load);
        load.rejectAt = 30;
        long id = node.jobs.execute(LOAD).id();
        load.rejectAt = 0;
        assertThat(node.jobs.replay(id).rows()).isEqualTo(new RowCounts(1, 0, 0, 1));
        assertThat(node.jobs.get(id).rows()).isEqualTo(new RowCounts(9, 10, 10, 29));

        load.split = true;
        assertThat(JobJson.of(node.jobs.execute(LOAD)))
                .containsAllEntriesOf(Map.of("inserted", 10L, "updated", 10L, "unchanged", 10L, "removed", 30L));
        assertThat(JobJson.of(node.jobs.execute(LOAD.withDryRun()))).containsEntry("inserted", null);
    }

    @Test
    void aJobThatAnEarlierVersionRanInPartHasNone() {
        Node node = node(load);
        load.failAt = 8;
        long whole = node.jobs.execute(LOAD).id();
        load.split = true;
        long split = node.jobs.execute(LOAD).id();
        database.execute(
                "UPDATE dataflow_job SET items_counted = 0, rows_inserted = NULL, rows_updated = NULL, rows_unchanged = NULL, rows_removed = NULL WHERE status = 'FAILED'");

        load.failAt = 0;
        node.jobs.retry(split);
        node.jobs.runPending();
        load.split = false;
        node.jobs.retry(whole);
        node.jobs.runPending();

        assertThat(node.jobs.list(JobQuery.newest())).hasSize(2).allSatisfy(job -> {
            assertThat(job.status()).isEqualTo(Status.COMPLETED);
            assertThat(job.counts().written()).isEqualTo(30);
            assertThat(job.rows()).isNull();
        });
    }
}
