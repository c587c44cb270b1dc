package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.intoTarget;
import static dev.dataflow.runtime.internal.worker.Node.until;
import static dev.dataflow.testing.TestTypes.numbers;
import static dev.dataflow.testing.TestTypes.task;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.JobPolicy;
import dev.dataflow.Secret;
import dev.dataflow.job.Job;
import dev.dataflow.job.Job.Status;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.RunSummary;
import dev.dataflow.job.Watermarks;
import dev.dataflow.testing.MovableClock;
import dev.dataflow.testing.TestTypes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class AttemptTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");

    private final AtomicInteger failAt = new AtomicInteger();

    private int failOnce(int n) {
        if (failAt.compareAndSet(n, 0)) {
            throw new DataflowException("The source broke at " + n);
        }
        return n;
    }

    @Test
    void aFailureAtAnyPositionResumesWithEachRowOnce() {
        Node node = node(type("load", job -> intoTarget(numbers(10).step(this::failOnce), job)));
        for (int position = 1; position <= 10; position++) {
            database.execute("DELETE FROM target");
            failAt.set(position);
            Job failed = node.jobs.execute(LOAD);
            assertThat(failed.status()).isEqualTo(Status.FAILED);
            assertThat(target()).hasSize((int) failed.counts().written());

            node.jobs.retry(failed.id());
            node.jobs.runPending();

            assertThat(target()).isEqualTo(upTo(10));
            assertThat(node.jobs.get(failed.id()).counts()).isEqualTo(new Counts(10, 0, 10, 0, 0));
            assertThat(node.jobs.get(failed.id()).guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
        }
    }

    @Test
    void retriesNeverRepeatWhatCannotBeRepeated() {
        JobPolicy retrying = JobPolicy.defaults().withRetries(2, Duration.ZERO);
        Node node = node(
                type("load", job -> intoTarget(numbers(10).step(this::failOnce), job))
                        .with(retrying),
                type("list", job -> intoTarget(DataflowBuilder.from(upTo(20)).step(this::failOnce), job))
                        .with(retrying),
                task("hopeless", job -> Integer.parseInt("x")).with(retrying));
        failAt.set(7);
        node.jobs.add(LOAD);
        long hopeless = node.jobs.add(JobRequest.of("hopeless"));
        assertThat(node.jobs.runPending()).isEqualTo(new RunSummary(0, 1, 1, 0));
        assertThat(target()).isEqualTo(upTo(10));
        assertThat(node.jobs.get(hopeless).attempt()).isEqualTo(3);

        failAt.set(17);
        Job stuck = node.jobs.execute(JobRequest.of("list"));

        assertThat(stuck.status()).isEqualTo(Status.FAILED);
        assertThat(stuck.error()).contains("not run again unasked", "15 written");
        assertThatThrownBy(() -> node.jobs.retry(stuck.id())).hasMessageContaining("--from-start");
        assertThat(node.jobs.retryFromStart(stuck.id()).counts()).isEqualTo(Counts.ZERO);
    }

    @Test
    void errorsAndLogsAreBoundedCleanAndWithoutSecrets() {
        Node node = node(task("load", job -> {
            String token = job.reveal(new Secret("token"));
            LoggerFactory.getLogger("application").warn("Calling with {}", token);
            IntStream.range(0, 1_100).forEach(n -> job.log().info("Line {}", n));
            throw new IllegalStateException(token + "\0 at db://me:p@w@host " + "x".repeat(25_000_000));
        }));

        Job job = node.jobs.execute(LOAD);

        assertThat(job.error()).contains("***\\0 at db://me:***@host").hasSizeLessThan(5_000);
        assertThat(node.jobs.log(job.id()))
                .extracting(LogLine::message)
                .hasSizeBetween(1_000, 1_002)
                .startsWith("Calling with ***", "Line 0")
                .contains("Line 1099")
                .anyMatch(line -> line.endsWith("lines left out"));
        assertThat(node.events)
                .extracting(event -> event.getClass().getSimpleName())
                .containsExactly("Started", "Ended", "Failed");
    }

    @Test
    void aShutdownHandsTheJobBackAndACancelEndsIt() {
        TestTypes.Type endless =
                type("load", job -> intoTarget(numbers(Integer.MAX_VALUE).rateLimit(200, Duration.ofSeconds(1)), job));
        Node first = node(endless);
        Node second = node(endless);
        long id = first.jobs.add(LOAD);
        first.workers.startInBackground();
        until(() -> first.jobs.get(id).counts().written() > 0);

        first.workers.close();

        Job handedBack = second.jobs.get(id);
        assertThat(handedBack.status()).isEqualTo(Status.PENDING);
        second.workers.startInBackground();
        until(() -> second.jobs.get(id).counts().written() > handedBack.counts().written());

        Job cancelled = first.jobs.cancel(id);

        assertThat(cancelled.status()).isEqualTo(Status.CANCELLED);
        assertThat(target()).isEqualTo(upTo((int) cancelled.counts().written()));
    }

    @Test
    void aWatermarkMovesOnlyWithAWholeJobAndKeepsTheFirstAttemptsBound() {
        AtomicInteger bound = new AtomicInteger();
        List<Optional<String>> seen = new CopyOnWriteArrayList<>();
        Node node = node(type("load", job -> {
            seen.add(job.watermark().get());
            job.watermark().set("v" + bound.incrementAndGet());
            return intoTarget(numbers(20).step(this::failOnce), job);
        }));
        Watermarks.Key key = Watermarks.Key.ofType("load");
        node.jobs.execute(LOAD.withDryRun());
        node.jobs.execute(LOAD.withLimit(2));
        failAt.set(17);
        long id = node.jobs.execute(LOAD).id();
        assertThat(node.watermarks.list(key)).isEmpty();

        node.jobs.retry(id);
        node.jobs.runPending();

        assertThat(node.watermarks.list(key))
                .extracting(Watermarks.Entry::value)
                .containsExactly("v3");
        node.watermarks.set(key, "mine");
        node.jobs.execute(LOAD);
        assertThat(seen.get(4)).contains("mine");
        assertThat(node.watermarks.reset(key))
                .extracting(Watermarks.Entry::value)
                .containsExactly("v5");
        assertThat(node.watermarks.list(key)).isEmpty();
    }

    @Test
    void aRetryWaitsTwiceAsLongEachTime() {
        MovableClock clock = new MovableClock();
        JobPolicy hourly = JobPolicy.defaults().withRetries(2, Duration.ofHours(1));
        try (Node node = new Node(
                database.url(),
                clock,
                task("load", job -> Integer.parseInt("x")).with(hourly))) {
            long id = node.jobs.add(LOAD);
            List<Integer> attempts = new ArrayList<>();

            for (int minutes : List.of(0, 59, 2, 119, 2)) {
                clock.advance(Duration.ofMinutes(minutes));
                node.jobs.runPending();
                attempts.add(node.jobs.get(id).attempt());
            }

            assertThat(attempts).containsExactly(1, 1, 2, 2, 3);
        }
    }
}
