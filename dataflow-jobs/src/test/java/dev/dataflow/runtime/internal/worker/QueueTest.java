package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.until;
import static dev.dataflow.testing.TestTypes.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.JobPolicy;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.Job.Status;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.RunSummary;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.testing.TestTypes;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class QueueTest extends OnEachDatabase {
    private final ConcurrentLinkedQueue<Long> ran = new ConcurrentLinkedQueue<>();
    private final TestTypes.Type note = task("note", job -> ran.add(job.id()));
    private final JobRequest request = JobRequest.of("note");

    @Test
    void jobsRunByPriorityWhenDueAndAfterTheirPredecessor() {
        Node node = node(note, task("bad", job -> Integer.parseInt("x")));
        long low = node.jobs.add(request);
        long chained = node.jobs.add(request.withAfter(low).withPriority(9));
        long high = node.jobs.add(request.withPriority(5));
        long later = node.jobs.add(request.withAt(Instant.now().plusSeconds(3_600)));
        long blocked = node.jobs.add(request.withAfter(node.jobs.add(JobRequest.of("bad"))));
        long foreign = node(task("other", job -> {})).jobs.add(JobRequest.of("other"));

        assertThat(node.jobs.runPending(1)).isEqualTo(new RunSummary(0, 3, 1, 0));

        assertThat(ran).containsExactly(high, low, chained);
        assertThat(node.jobs.list(JobQuery.newest().withStatus(Status.PENDING)))
                .extracting(Job::id)
                .containsExactly(foreign, blocked, later);
        assertThat(node.jobs.list(JobQuery.newest().withType("note").withStatus(Status.COMPLETED)))
                .extracting(Job::id)
                .containsExactly(high, chained, low);
        assertThatThrownBy(() -> node.jobs.add(request.withAfter(999))).isInstanceOf(UsageException.class);
    }

    @Test
    void fourNodesRunEachJobOnce() {
        List<Node> nodes = Stream.generate(() -> patientNode(note, task("long", job -> ran.add(job.id()))))
                .limit(4)
                .toList();
        List<Long> ids = new ArrayList<>(nodes.get(0).jobs.addAll(Collections.nCopies(40, JobRequest.of("long"))));
        ids.addAll(nodes.get(0).jobs.addAll(Collections.nCopies(500, request)));

        long completed = nodes.stream().map(node -> inBackground(node.jobs::runPending)).toList().stream()
                .mapToLong(run -> run.join().completed())
                .sum();

        assertThat(ran.stream().sorted().toList()).isEqualTo(ids);
        assertThat(completed).isEqualTo(540);
        assertThat(database.count("dataflow_job WHERE status = 'COMPLETED' AND attempt = 1"))
                .isEqualTo(540);
    }

    @Test
    void aLongJobDoesNotHoldBackThoseClaimedWithIt() {
        CountDownLatch release = new CountDownLatch(1);
        TestTypes.Type mostlyShort = task("note", job -> {
            if (job.id() == 50) {
                release.await();
            }
        });
        Node first = node(mostlyShort);
        Node second = node(mostlyShort);
        first.jobs.addAll(Collections.nCopies(200, request));
        CompletableFuture<RunSummary> run = inBackground(() -> first.jobs.runPending(1));
        until(() -> database.count("dataflow_job WHERE status = 'COMPLETED'") == 49);

        second.workers.startInBackground();

        until(() -> database.count("dataflow_job WHERE status = 'COMPLETED'") == 199);
        release.countDown();
        assertThat(run.join().completed()).isEqualTo(50);
    }

    @Test
    void aMutexHoldsOverTypesAndNodes() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        TestTypes.Work work = job -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            database.count("target");
            running.decrementAndGet();
        };
        JobPolicy alone = JobPolicy.defaults().withMutex("shop");
        List<Node> nodes = Stream.generate(
                        () -> node(task("a", work).with(alone), task("b", work).with(alone)))
                .limit(3)
                .toList();
        nodes.get(0).jobs.addAll(Collections.nCopies(10, JobRequest.of("a")));
        nodes.get(0).jobs.addAll(Collections.nCopies(10, JobRequest.of("b")));

        nodes.forEach(node -> node.workers.startInBackground());
        nodes.get(0).jobs.execute(JobRequest.of("a"));

        until(() -> database.count("dataflow_job WHERE status = 'COMPLETED'") == 21);
        assertThat(most).hasValue(1);
    }

    @Test
    void aSlotAndAKeyEachGetOneJob() {
        Node node = node(note);
        assertThat(node.jobs.add(request.withKey("k"))).isEqualTo(node.jobs.add(request.withKey("k")));
        StoreDatabase store = StoreDatabase.of(node.pool);
        List<CompletableFuture<Long>> racers = Stream.generate(() -> inBackground(() -> IntStream.range(0, 50)
                        .mapToObj(slot -> NewJob.requested(request, "", 0)
                                .scheduled(7, Instant.ofEpochSecond(slot), null, ZoneId.of("UTC")))
                        .flatMap(job -> store.transaction(sql -> new JobStore(sql).add(job)).stream())
                        .count()))
                .limit(3)
                .toList();

        assertThat(racers.stream().mapToLong(CompletableFuture::join).sum()).isEqualTo(50);
        assertThat(store.<Boolean>read(sql -> new JobStore(sql).hasActiveJob(7)))
                .isTrue();
        assertThat(node.jobs.runPending().completed()).isEqualTo(51);
        assertThat(store.<Boolean>read(sql -> new JobStore(sql).hasActiveJob(7)))
                .isFalse();
        assertThat(node.jobs.list(JobQuery.newest().withScheduleId(7).withLimit(99)))
                .hasSize(50);
    }

    @Test
    void aJobIsQueuedWithTheCallersTransaction() {
        Node node = node(note);
        node.jobs.list(JobQuery.newest());
        TransactionTemplate transactions = new TransactionTemplate(new JdbcTransactionManager(node.pool));

        transactions.executeWithoutResult(status -> {
            assertThat(node.jobs.get(node.jobs.add(request)).status()).isEqualTo(Status.PENDING);
            status.setRollbackOnly();
        });
        long kept = transactions.execute(status -> node.jobs.add(request));

        node.jobs.runPending();
        assertThat(ran).containsExactly(kept);
    }

    @Test
    void aJobThatCannotBeReadFailsAlone() {
        Node node = node(note);
        List<Long> ids = node.jobs.addAll(Collections.nCopies(3, request));
        database.execute(
                "UPDATE dataflow_job SET options = '{oops', zone = 'Nowhere', outputs = '[' WHERE id = " + ids.get(0),
                "UPDATE dataflow_job SET checkpoint = '{' WHERE id = " + ids.get(1));

        assertThat(node.jobs.runPending()).isEqualTo(new RunSummary(0, 1, 2, 0));
    }

    @Test
    void cleanupKeepsWhatIsStillNeeded() {
        Node node = node(note);
        node.jobs.list(JobQuery.newest());
        database.execute("INSERT INTO dataflow_schedule (id, label, type, options, frequency, zone, missed, enabled,"
                + " first_run, next_run) VALUES (7, '', 'note', '{}', '1 day', 'UTC', 'ONCE', TRUE, '', 0)");
        NewJob scheduled = NewJob.requested(request, "", 0).scheduled(7, null, null, ZoneId.of("UTC"));
        long last = StoreDatabase.of(node.pool)
                .transaction(sql -> new JobStore(sql).addAll(List.of(scheduled, scheduled)))
                .get(1);
        node.jobs.runPending();
        long pending = node.jobs.add(request);

        assertThat(node.jobs.cleanup(Duration.ofHours(1))).isZero();
        assertThat(node.jobs.cleanup(Duration.ZERO)).isEqualTo(1);

        assertThat(node.jobs.list(JobQuery.newest())).extracting(Job::id).containsExactly(pending, last);
        assertThat(database.count("dataflow_log WHERE job_id <> " + last)).isZero();
    }

    @Test
    void keysThatDifferInATrailingSpaceAreTwo() {
        Node node = node(note);

        assertThat(node.jobs.add(request.withKey("k "))).isNotEqualTo(node.jobs.add(request.withKey("k")));
    }

    @Test
    void aJobWhoseZoneIsUnknownHereIsNotGivenAnother() {
        Node node = node(task("note", job -> job.slot()));
        long id = node.jobs.add(request);
        database.execute("UPDATE dataflow_job SET zone = 'Mars/Gale'");

        node.jobs.runPending();

        assertThat(node.jobs.get(id).error()).contains("'Mars/Gale' is not a time zone");
    }

    @Test
    void aJobQueuedBesideAWorkerDoesNotWaitForItsPoll() {
        try (Node node = new Node(database.url(), Duration.ofSeconds(30), Duration.ofHours(1), note)) {
            node.workers.startInBackground();
            for (int job = 0; job < 3; job++) {
                node.await(node.jobs.add(request), Status.COMPLETED);
            }
        }

        assertThat(ran).hasSize(3);
    }
}
