package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.intoTarget;
import static dev.dataflow.testing.TestTypes.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.Guarantee;
import dev.dataflow.JobContext;
import dev.dataflow.JobPolicy;
import dev.dataflow.RejectedItemException;
import dev.dataflow.csv.Csv;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Watermarks;
import dev.dataflow.testing.TestTypes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The final action of a job that runs whole. {@link PartitionsTest} has that of a job that is split. */
class FinalActionTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");

    private final List<Counts> totals = new CopyOnWriteArrayList<>();

    record Load(TestTypes.Build dataflow, TestTypes.Work action, List<Counts> totals)
            implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) throws Exception {
            return dataflow.build(job);
        }

        @Override
        public JobPolicy policy() {
            return JobPolicy.defaults().withRetries(3, Duration.ZERO);
        }

        @Override
        public Optional<FinalAction> finalAction(NoOptions options, JobContext job) {
            return Optional.of(total -> {
                totals.add(total);
                action.run(job);
            });
        }
    }

    @Test
    void itRunsOnceAfterTheLastWriteAndOnlyForAnOrdinaryRun() {
        List<Integer> seen = new CopyOnWriteArrayList<>();
        AtomicInteger bad = new AtomicInteger(7);
        Node node = node(new Load(
                job -> intoTarget(
                        numbers(10).step(n -> {
                            if (n == bad.get()) {
                                throw new RejectedItemException("Not yet.");
                            }
                            return n;
                        }),
                        job),
                job -> seen.addAll(target()),
                totals));

        Job job = node.jobs.execute(LOAD);
        bad.set(0);
        List<Job> others = List.of(
                node.jobs.replay(job.id()), node.jobs.execute(LOAD.withDryRun()), node.jobs.execute(LOAD.withLimit(2)));

        assertThat(others).allMatch(other -> other.status() == Job.Status.COMPLETED);
        assertThat(job.status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(job.guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(totals).containsExactly(job.counts());
        assertThat(seen).hasSize(9);
    }

    @Test
    void aFailedActionIsStartedAgainOnlyByHandAndAlone(@TempDir Path folder) {
        Path file = folder.resolve("out.csv");
        AtomicInteger read = new AtomicInteger();
        Node node = node(new Load(
                job -> {
                    job.watermark().set("5");
                    return numbers(10)
                            .step(n -> Map.of("n", read.incrementAndGet()))
                            .writer(Csv.write(file))
                            .build();
                },
                job -> {
                    if (totals.size() == 1) {
                        throw new DataflowException("No mail.");
                    }
                },
                totals));
        long id = node.jobs.add(LOAD);

        node.jobs.runPending();
        assertThat(node.jobs.get(id).error()).contains("No mail.", "final action", "job:retry");
        assertThat(totals).hasSize(1);
        assertThat(watermarks(node)).isEmpty();

        node.jobs.retry(id);
        node.jobs.runPending();
        Job job = node.jobs.get(id);
        assertThat(job.status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(job.outputs()).containsExactly(file.toString());
        assertThat(totals).containsExactly(job.counts(), job.counts());
        assertThat(read).hasValue(10);
        assertThat(watermarks(node)).containsExactly("5");
    }

    @Test
    void itDoesNotRunAfterAFailure() {
        Node node = node(new Load(
                job -> intoTarget(
                        numbers(10).step(n -> {
                            if (n == 7) {
                                throw new DataflowException("The source broke.");
                            }
                            return n;
                        }),
                        job),
                job -> {},
                totals));

        assertThat(node.jobs.execute(LOAD).error()).contains("The source broke.");
        assertThat(totals).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"5, 9, 5", "5, 3, 3", ", 9, 9"})
    void itCannotRaiseANumericWatermark(String inBuild, String inAction, String left) {
        Node node = node(new Load(
                job -> {
                    Optional.ofNullable(inBuild).ifPresent(job.watermark()::set);
                    return intoTarget(numbers(1), job);
                },
                job -> job.watermark().set(inAction),
                totals));

        node.jobs.execute(LOAD);

        assertThat(watermarks(node)).containsExactly(left);
    }

    private static List<String> watermarks(Node node) {
        return node.watermarks.list(Watermarks.Key.ofType("load")).stream()
                .map(Watermarks.Entry::value)
                .toList();
    }
}
