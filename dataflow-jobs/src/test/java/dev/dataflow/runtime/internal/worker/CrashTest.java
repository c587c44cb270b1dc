package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.until;
import static dev.dataflow.testing.TestTypes.task;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.JobPolicy;
import dev.dataflow.job.Job;
import dev.dataflow.job.Job.Status;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.RunSummary;
import dev.dataflow.testing.MovableClock;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import dev.dataflow.testing.TestTypes;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
@DisabledOnOs(OS.WINDOWS)
class CrashTest {
    private final MovableClock clock = new MovableClock();

    private static TestDatabase database(TestDatabase.Choice choice) {
        TestDatabase database = choice.create();
        database.execute("CREATE TABLE target (n INTEGER PRIMARY KEY)");
        return database;
    }

    private Job recover(Node node, long id) {
        node.workers.rescue();
        assertThat(node.jobs.get(id).status()).as("within the lease").isEqualTo(Status.RUNNING);
        clock.advance(WorkerProcess.LEASE.plusMinutes(1));
        until(() -> {
            node.jobs.runPending();
            return node.jobs.get(id).status().hasEnded();
        });
        return node.jobs.get(id);
    }

    @ParameterizedTest
    @EnumSource(
            value = Kind.class,
            names = {"POSTGRES", "MARIADB", "SQLITE"})
    @EnumSource(value = TestDatabase.Server.class, names = "MYSQL")
    void aDeadNodesJobResumesAndALiveNodesIsUntouched(TestDatabase.Choice choice) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        try (TestDatabase database = database(choice);
                Node live = new Node(
                        database.url(),
                        Duration.ofDays(1),
                        Duration.ofSeconds(1),
                        task("wait", job -> release.await()));
                Node next = new Node(database.url(), clock, WorkerProcess.load("load", job -> {}))) {
            long waiting = live.jobs.add(JobRequest.of("wait"));
            CompletableFuture<RunSummary> run = OnEachDatabase.inBackground(live.jobs::runPending);
            live.await(waiting, Status.RUNNING);
            long id = next.jobs.add(JobRequest.of("load"));

            new WorkerProcess(database.url(), "load").close();

            Job job = recover(next, id);
            assertThat(job.counts()).isEqualTo(new Counts(20, 0, 20, 0, 0));
            assertThat(job.attempt()).isEqualTo(2);
            assertThat(database.count("target")).isEqualTo(20);
            release.countDown();
            assertThat(run.join().completed()).isEqualTo(1);
            assertThat(live.jobs.get(waiting).attempt()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES_15, load", "POSTGRES_18, fenced", "MARIADB, load", "MARIADB, fenced", "MYSQL, load"})
    void aWorkerFrozenInATransactionIsTakenOverAndCommitsNothing(TestDatabase.Server server, String type)
            throws Exception {
        try (TestDatabase database = database(server);
                Node next = new Node(database.url(), clock, WorkerProcess.load(type, job -> {}));
                var bystander = database.getConnection()) {
            long id = next.jobs.add(JobRequest.of(type));
            bystander.setAutoCommit(false);
            bystander.createStatement().executeUpdate("INSERT INTO target VALUES (0)");
            try (WorkerProcess frozen = new WorkerProcess(database.url(), type)) {
                frozen.signal("STOP");

                Job job = recover(next, id);

                assertThat(job.counts()).isEqualTo(new Counts(20, 0, 20, 0, 0));
                frozen.signal("CONT");
                frozen.finish();
                assertThat(next.jobs.get(id)).isEqualTo(job);
            }
            bystander.commit();
            assertThat(database.count("target")).isEqualTo(21);
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = Kind.class,
            names = {"POSTGRES", "MARIADB", "SQLITE"})
    void aFloodThatIsKilledWritesEachRowOnceAndFailsNoJob(Kind kind) throws Exception {
        try (TestDatabase database = database(kind);
                Node next = new Node(database.url(), clock, WorkerProcess.flood(job -> {}))) {
            next.jobs.addAll(Collections.nCopies(400, JobRequest.of("flood")));

            for (int kill = 0; kill < 2; kill++) {
                new WorkerProcess(database.url(), "flood").close();
                assertThat(database.count(
                                "dataflow_job WHERE (status = 'COMPLETED') <> (id IN (SELECT n FROM target))"))
                        .isZero();
                clock.advance(WorkerProcess.LEASE.plusMinutes(1));
                until(() -> {
                    next.workers.rescue();
                    return database.count("dataflow_job WHERE status = 'RUNNING'") == 0;
                });
                assertThat(database.count("dataflow_job WHERE status = 'PENDING' AND stalls > 0"))
                        .as("jobs that the crashes are held against")
                        .isLessThanOrEqualTo(3L * (kill + 1));
            }
            next.jobs.runPending();

            // A repeated row would break the key, and so be rejected.
            assertThat(database.count("dataflow_job WHERE status = 'COMPLETED' AND items_written = 1 AND retries = 0"))
                    .isEqualTo(400);
            assertThat(database.count("target")).isEqualTo(400);
        }
    }

    @Test
    void aJobThatCannotResumeFailsAndSaysHowFarItGot() throws Exception {
        try (TestDatabase database = database(Kind.SQLITE);
                Node next = new Node(database.url(), clock, WorkerProcess.load("list", job -> {}))) {
            long id = next.jobs.add(JobRequest.of("list"));

            new WorkerProcess(database.url(), "list").close();

            assertThat(recover(next, id).error()).contains("10 written", "job:retry");
            assertThat(database.count("target")).isEqualTo(10);
        }
    }

    @Test
    void threeAttemptsInARowWithoutProgressFailTheJob() throws Exception {
        try (TestDatabase database = database(Kind.SQLITE);
                Node next = new Node(database.url(), clock, WorkerProcess.load("load", job -> {}))) {
            long id = next.jobs.add(JobRequest.of("load"));

            // The first gets as far as item 10, and the next three no further.
            for (int attempt = 1; attempt <= 4; attempt++) {
                new WorkerProcess(database.url(), "load").close();
                clock.advance(WorkerProcess.LEASE.plusMinutes(1));
                until(() -> {
                    next.workers.rescue();
                    return next.jobs.get(id).status() != Status.RUNNING;
                });
            }

            assertThat(next.jobs.get(id).error()).contains("3 attempts in a row");
        }
    }

    @Test
    void aJobThatIgnoresInterruptsEndsAtItsTimeoutAndFreesItsLocks() throws Exception {
        Semaphore never = new Semaphore(0);
        TestTypes.Type hanging = WorkerProcess.load("fenced", job -> never.acquireUninterruptibly())
                .with(JobPolicy.defaults().withTimeout(Duration.ofHours(1)));
        try (TestDatabase database = database(Kind.POSTGRES);
                Node node = new Node(database.url(), clock, hanging, task("next", job -> {}))) {
            long id = node.jobs.add(JobRequest.of("fenced"));
            node.jobs.add(JobRequest.of("next"));
            CompletableFuture<RunSummary> run = OnEachDatabase.inBackground(() -> node.jobs.runPending(1));
            until(never::hasQueuedThreads);
            clock.advance(Duration.ofMinutes(59));
            until(() -> {
                Job job = node.jobs.get(id);
                return job.heartbeatAt().isAfter(job.progressAt().plus(Duration.ofMinutes(58)));
            });
            assertThat(node.jobs.get(id).status()).isEqualTo(Status.RUNNING);
            until(() -> {
                clock.advance(Duration.ofMinutes(1));
                return node.jobs.get(id).status().hasEnded();
            });

            assertThat(run.join()).isEqualTo(new RunSummary(0, 1, 1, 0));

            assertThat(node.jobs.get(id).error()).contains("timeout of 1h");
            database.execute("INSERT INTO target VALUES (13)");
            never.release();
        }
    }

    @Test
    void anIdleWorkerOnPostgresWakesWithoutPolling() throws Exception {
        try (TestDatabase database = database(Kind.POSTGRES);
                Node node = new Node(
                        database.url(), Duration.ofSeconds(30), Duration.ofHours(1), task("note", job -> {}))) {
            node.workers.startInBackground();
            until(() ->
                    database.count("pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'") > 0);

            assertThat(node.await(node.jobs.add(JobRequest.of("note")), Status.COMPLETED)
                            .attempt())
                    .isEqualTo(1);
        }
    }
}
