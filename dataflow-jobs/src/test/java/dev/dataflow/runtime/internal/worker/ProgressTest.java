package dev.dataflow.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.dataflow.Progress;
import dev.dataflow.RejectedItemException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.RejectionSummary;
import dev.dataflow.testing.TestTypes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ProgressTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");

    @Test
    void progressIsStoredWithEachCommitAndAtTheEnd() {
        CountDownLatch gate = new CountDownLatch(1);
        Node node = node(TestTypes.type(
                "load",
                job -> Node.intoTarget(
                        TestTypes.numbers(20).step(n -> {
                            if (n == 18) {
                                gate.await();
                                throw new RejectedItemException("No.");
                            }
                            return n;
                        }),
                        job)));
        CompletableFuture<Job> running = inBackground(() -> node.jobs.execute(LOAD));
        Node.until(() -> node.jobs.last(JobQuery.newest()).map(Job::progress).isPresent());
        gate.countDown();

        Progress progress = running.join().progress();
        assertThat(progress.share()).isEqualTo(1.0);
        assertThat(progress.parts())
                .extracting(Progress.Part::kind, Progress.Part::items, Progress.Part::rejected)
                .containsExactly(
                        tuple(Progress.Kind.READER, 20L, 0L),
                        tuple(Progress.Kind.STEP, 20L, 1L),
                        tuple(Progress.Kind.STEP, 19L, 0L),
                        tuple(Progress.Kind.WRITER, 19L, 0L));
    }

    @Test
    void reasonsThatDifferOnlyInTheirValuesAreOneGroup() {
        RejectionSummary summary = rejecting(100, n -> switch (n % 10) {
            case 0, 1, 2, 3 -> "Column 'price1': 'O'Brien %s' is not a number.".formatted(word(n));
            case 4, 5, 6 -> "Column 'price2': '%d,5' is not a number.".formatted(n);
            case 7, 8 -> "Violates constraint \"pk\": Key (id)=(%s) exists since 2030-01-%d.".formatted(word(n), n);
            default -> "It has 3 fields.";
        });

        assertThat(summary.isEstimate()).isFalse();
        assertThat(summary.groups())
                .extracting(RejectionSummary.Group::reason, RejectionSummary.Group::count)
                .containsExactly(
                        tuple("Column 'price1': … is not a number.", 40L),
                        tuple("Column 'price2': … is not a number.", 30L),
                        tuple("Violates constraint \"pk\": Key (id)=… exists since ….", 20L),
                        tuple("It has 3 fields.", 10L));
        assertThat(summary.groups().get(1).example().position()).isEqualTo(4);
    }

    @Test
    void manyRejectionsAreSampledOverTheWholeJobAndBareValuesAreJoined() {
        RejectionSummary summary = rejecting(6_000, n -> n > 5_400 ? "Too late." : "Unknown customer " + word(n));

        assertThat(summary.examined()).isEqualTo(5_000);
        assertThat(summary.groups())
                .extracting(RejectionSummary.Group::reason, RejectionSummary.Group::count)
                .containsExactly(tuple("Unknown customer …", 5_400L), tuple("Too late.", 600L));
    }

    private RejectionSummary rejecting(int count, Function<Integer, String> reason) {
        Node node = node(TestTypes.type(
                "load",
                job -> TestTypes.numbers(count + 1)
                        .step(n -> {
                            if (n <= count) {
                                throw new RejectedItemException(reason.apply(n));
                            }
                            return n;
                        })
                        .writer(n -> {})
                        .failAfterRejectionsInARow(count + 1)
                        .build()));
        Job job = node.jobs.execute(LOAD);
        assertThat(job.counts().rejected()).as(job.error()).isEqualTo(count);
        return node.jobs.rejectionSummary(job.id());
    }

    private static String word(int n) {
        return Integer.toString(n)
                .chars()
                .mapToObj(digit -> Character.toString(digit - '0' + 'a'))
                .collect(Collectors.joining());
    }
}
