package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.intoTarget;
import static dev.dataflow.runtime.internal.worker.Node.until;
import static dev.dataflow.testing.TestTypes.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Counts;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.JobPolicy;
import dev.dataflow.Partition;
import dev.dataflow.RejectedItemException;
import dev.dataflow.job.Job;
import dev.dataflow.job.Job.Status;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.RunSummary;
import dev.dataflow.job.Watermarks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartitionsTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");
    private static final Watermarks.Key MARK = Watermarks.Key.ofType("load", "{}");

    private final Load load = new Load();

    interface Visit {
        void at(int number, JobContext job) throws Exception;
    }

    /** The numbers from 1 to 30, in three partitions of ten. */
    static final class Load implements DataflowType<DataflowType.NoOptions> {
        final List<Counts> finished = new CopyOnWriteArrayList<>();
        volatile Visit visit = (number, job) -> {};
        volatile FinalAction action = finished::add;
        volatile JobPolicy policy = JobPolicy.defaults();
        volatile boolean forgetful;

        @Override
        public JobPolicy policy() {
            return policy;
        }

        @Override
        public List<Partition> partitions(NoOptions options, JobContext job) {
            job.watermark().set(job.watermark().get().orElse("") + "x");
            return Stream.of("0", "10", "20")
                    .map(base -> new Partition("after " + base, base))
                    .toList();
        }

        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            Optional<Integer> base =
                    forgetful ? Optional.empty() : job.partition().map(it -> Integer.valueOf(it.value()));
            return intoTarget(
                    numbers(base.isPresent() ? 10 : 30).step(n -> {
                        visit.at(base.orElse(0) + n, job);
                        return base.orElse(0) + n;
                    }),
                    job);
        }

        @Override
        public Optional<FinalAction> finalAction(NoOptions options, JobContext job) {
            return Optional.of(action);
        }
    }

    private static List<Job> partitions(Node node, long id) {
        return node.jobs.list(JobQuery.newest().withParentId(id));
    }

    private static Visit failingAt(int bad) {
        return (number, job) -> {
            if (number == bad) {
                throw new DataflowException("No " + bad + ".");
            }
        };
    }

    @Test
    void executeRunsThePartitionsSideBySideAndKeepsThemFromOtherWorkers() {
        Node node = node(load);
        node(load).workers.startInBackground();
        node.watermarks.set(MARK, "w");
        CyclicBarrier together = new CyclicBarrier(3);
        List<String> marks = new CopyOnWriteArrayList<>();
        load.visit = (number, job) -> {
            if (number % 10 == 1) {
                together.await(20, TimeUnit.SECONDS);
                marks.add(job.watermark().get().orElseThrow());
            }
        };

        Job job = node.jobs.execute(LOAD);

        assertThat(job.status()).isEqualTo(Status.COMPLETED);
        assertThat(load.finished).containsExactly(new Counts(30, 0, 30, 0, 0)).containsExactly(job.counts());
        assertThat(target()).isEqualTo(upTo(30));
        assertThat(partitions(node, job.id()))
                .extracting(Job::worker)
                .hasSize(3)
                .containsOnly(job.worker());
        assertThat(marks).containsExactly("w", "w", "w");
        assertThat(node.watermarks.list(MARK))
                .extracting(Watermarks.Entry::value)
                .containsExactly("wx");
        assertThat(node.events).hasExactlyElementsOfTypes(JobEvent.Started.class, JobEvent.Ended.class);
        assertThat(node.jobs.list(JobQuery.newest())).containsExactly(job);
    }

    @Test
    void aRetryRunsOnlyWhatFailedAndOneSlotIsEnough() {
        load.policy = JobPolicy.defaults().withConcurrency(1);
        Node node = node(load);
        load.visit = failingAt(17);
        long id = node.jobs.add(LOAD);

        assertThat(node.jobs.runPending(1)).isEqualTo(new RunSummary(0, 0, 1, 0));
        assertThat(node.jobs.get(id).error()).contains("1 of 3 partitions", "No 17.");
        assertThat(node.jobs.get(id).counts().written()).isEqualTo(target().size());
        assertThat(node.watermarks.list(MARK)).isEmpty();
        assertThat(load.finished).isEmpty();

        load.visit = (number, job) -> {};
        node.jobs.retry(id);
        assertThat(node.jobs.runPending(1)).isEqualTo(new RunSummary(0, 1, 0, 0));
        assertThat(partitions(node, id)).extracting(Job::attempt).containsExactly(1, 2, 1);
        assertThat(target()).isEqualTo(upTo(30));
        assertThat(node.watermarks.list(MARK))
                .extracting(Watermarks.Entry::value)
                .containsExactly("x");
        assertThat(load.finished).hasSize(1);

        assertThat(node.jobs.cleanup(Duration.ofDays(1))).isZero();
        until(() -> node.jobs.cleanup(Duration.ZERO) == 4);
    }

    @Test
    void onePartitionOrTheWholeJobCanStartAgain() {
        Node node = node(load);
        load.visit = failingAt(11);
        long id = node.jobs.execute(LOAD).id();
        long failed = partitions(node, id).get(1).id();

        node.jobs.retryFromStart(failed);
        assertThat(node.jobs.get(id).status()).isEqualTo(Status.RUNNING);
        assertThat(node.jobs.runPending().failed()).isEqualTo(1);

        load.visit = (number, job) -> {};
        database.execute("DELETE FROM target");
        node.jobs.retryFromStart(id);
        node.jobs.runPending();
        assertThat(node.jobs.get(id).counts().written()).isEqualTo(30);
        assertThat(partitions(node, id)).extracting(Job::attempt).containsExactly(1, 1, 1);
        assertThat(target()).isEqualTo(upTo(30));
    }

    @Test
    void aCancellationReachesRunningAndPendingPartitions() {
        Node node = node(load);
        long id = node.jobs.add(LOAD);
        load.visit = (number, job) -> {
            if (number == 18) {
                until(() -> partitions(node, id).get(0).status() == Status.CANCELLED);
            }
        };
        CompletableFuture<RunSummary> run = inBackground(() -> node.jobs.runPending(1));
        until(() -> node.jobs.get(id).counts().written() == 15);

        assertThat(node.jobs.cancel(id).status()).isEqualTo(Status.CANCELLED);
        run.join();
        assertThat(partitions(node, id).get(0).attempt()).isZero();
        assertThat(load.finished).isEmpty();
        assertThat(node.events).filteredOn(JobEvent.Ended.class::isInstance).hasSize(1);

        load.visit = (number, job) -> {};
        node.jobs.retry(id);
        node.jobs.runPending();
        assertThat(target()).isEqualTo(upTo(30));
        assertThat(load.finished).hasSize(1);
    }

    @Test
    void aWorkerGoesOnWhereAnExecuteWasShutDown() {
        Node first = node(load);
        Node second = node(load);
        load.visit = (number, job) -> {
            if (number == 18) {
                new CountDownLatch(1).await();
            }
        };
        CompletableFuture<Job> executed = inBackground(() -> first.jobs.execute(LOAD));
        until(() -> target().size() == 25);
        first.workers.close();
        assertThat(executed.join().status()).isEqualTo(Status.RUNNING);

        load.visit = (number, job) -> {};
        assertThat(second.jobs.runPending()).isEqualTo(new RunSummary(0, 1, 0, 0));
        assertThat(target()).isEqualTo(upTo(30));
        assertThat(load.finished).hasSize(1);
    }

    @Test
    void rejectionsAreNumberedThroughAllPartitionsAndReplayedOnce() {
        Node node = node(load);
        load.visit = (number, job) -> {
            if (number % 4 == 0 && job.partition().isPresent()) {
                throw new RejectedItemException("Not yet.");
            }
        };
        long id = node.jobs.add(LOAD);

        assertThat(node.jobs.runPending()).isEqualTo(new RunSummary(0, 1, 0, 1));
        assertThat(node.jobs.rejections(id, 3, 10))
                .extracting(it -> it.number() + ":" + it.rejection().position())
                .containsExactly("4:16", "5:20", "6:24", "7:28");

        assertThat(node.jobs.replay(partitions(node, id).get(0).id()).counts().written())
                .isEqualTo(2);
        assertThat(node.jobs.replay(id).counts().written()).isEqualTo(5);
        assertThatThrownBy(() -> node.jobs.replay(id)).hasMessageContaining("already");
        assertThat(load.finished).hasSize(1);
    }

    @Test
    void theJobAndNotAPartitionFailsWhenEveryItemIsRejected() {
        Node node = node(load);
        for (int good : List.of(10, 0)) {
            load.visit = (number, job) -> {
                if (number > good) {
                    throw new RejectedItemException("Bad.");
                }
            };

            Job job = node.jobs.execute(LOAD);

            assertThat(job.status()).isEqualTo(good > 0 ? Status.COMPLETED : Status.FAILED);
            assertThat(job.counts().rejected()).isEqualTo(30 - good);
        }
    }

    @Test
    void theFinalActionIsStartedAgainOnlyByHand() {
        AtomicInteger starts = new AtomicInteger();
        load.policy = JobPolicy.defaults().withRetries(3, Duration.ZERO);
        load.action = total -> {
            if (starts.incrementAndGet() == 1) {
                throw new DataflowException("No mail.");
            }
        };
        Node node = node(load);
        long id = node.jobs.add(LOAD);

        node.jobs.runPending();
        assertThat(node.jobs.get(id).error()).contains("No mail.", "final action");
        assertThat(starts).hasValue(1);

        node.jobs.retry(id);
        node.jobs.runPending();
        assertThat(node.jobs.get(id).status()).isEqualTo(Status.COMPLETED);
        assertThat(target()).isEqualTo(upTo(30));
        assertThat(node.watermarks.list(MARK))
                .extracting(Watermarks.Entry::value)
                .containsExactly("x");
        assertThatThrownBy(() -> node.jobs.retry(id)).hasMessageContaining("completed");
        assertThat(starts).hasValue(2);
    }

    @Test
    void aTypeThatIgnoresItsPartitionWritesNothingAndALimitedRunIsNotSplit() {
        Node node = node(load);
        load.forgetful = true;

        assertThat(node.jobs.execute(LOAD).error()).contains("partitionOf(job)");
        assertThat(target()).isEmpty();

        Job limited = node.jobs.execute(LOAD.withLimit(4));
        assertThat(partitions(node, limited.id())).isEmpty();
        assertThat(target()).isEqualTo(upTo(4));
    }
}
