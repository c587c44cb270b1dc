package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.task;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.JobContext;
import dev.dataflow.JobPolicy;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.Job.Status;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.RunSummary;
import dev.dataflow.testing.TestTypes;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SmallJobsTest extends OnEachDatabase {
    private static final JobRequest ONE = JobRequest.of("one");

    private static TestTypes.Type one(TestTypes.Work first) {
        return type("one", job -> {
            first.run(job);
            return Node.intoTarget(DataflowBuilder.from(List.of((int) job.id())), job);
        });
    }

    /** Reads one item, and notes its job's status when it is closed. */
    private class Probe implements Reader<Integer> {
        final JobContext job;
        private final Iterator<Integer> items = List.of(1).iterator();

        Probe(JobContext job) {
            this.job = job;
        }

        @Override
        public @Nullable Integer read() {
            return items.hasNext() ? items.next() : null;
        }

        @Override
        public void close() {
            job.notice(
                    "closed",
                    "Closed when "
                            + database.query("SELECT status FROM dataflow_job WHERE id = " + job.id())
                                    .get(0)
                                    .get(0));
        }
    }

    @Test
    void aFloodOnTwoNodesWritesEachRowOnceAndAnnouncesWhatIsStored() {
        List<Node> nodes = List.of(
                patientNode(one(job -> job.log().info("Hello"))),
                patientNode(one(job -> job.log().info("Hello"))));
        Jobs jobs = nodes.get(0).jobs;
        jobs.addAll(Collections.nCopies(120, ONE));

        nodes.stream().map(node -> inBackground(node.jobs::runPending)).toList().forEach(CompletableFuture::join);

        assertThat(target()).isEqualTo(upTo(120));
        assertThat(nodes.stream()
                        .flatMap(node -> node.events.stream())
                        .filter(JobEvent.Ended.class::isInstance)
                        .map(JobEvent::job))
                .containsExactlyInAnyOrderElementsOf(jobs.list(JobQuery.newest().withLimit(200)))
                .allSatisfy(job -> assertThat(job.endedAt()).isAfterOrEqualTo(job.startedAt()));
        assertThat(jobs.log(120))
                .extracting(LogLine::message)
                .containsExactly(
                        "Hello",
                        "Completed: 1 read, 1 written (1 new, 0 changed, 0 unchanged, 0 removed), 0 filtered, 0 rejected.");
    }

    @Test
    void aJobEndsWithItsLastBatchAndKeepsWhatItsReaderSaysOnClosing() {
        Node node = node(type("one", job -> Node.intoTarget(DataflowBuilder.from(new Probe(job)), job)));

        Job job = node.jobs.execute(ONE);

        assertThat(job.notices()).containsExactly("Closed when COMPLETED");
        assertThat(node.jobs.log(job.id())).hasSize(2);
        assertThat(node.events)
                .filteredOn(JobEvent.Ended.class::isInstance)
                .extracting(JobEvent::job)
                .containsExactly(job);
    }

    @Test
    void aReaderThatFailsOnClosingLeavesItsJobCompletedWithAWarning() {
        Node node = node(type(
                        "one",
                        job -> Node.intoTarget(
                                DataflowBuilder.from(new Probe(job) {
                                    @Override
                                    public void close() {
                                        if (job.id() == 1) {
                                            throw new DataflowException("Stuck");
                                        }
                                        throw new NoClassDefFoundError("Stuck");
                                    }
                                }),
                                job))
                .with(JobPolicy.defaults().withRetries(1, Duration.ZERO)));
        List<Long> ids = node.jobs.addAll(List.of(ONE, ONE));

        assertThat(node.jobs.runPending()).isEqualTo(new RunSummary(0, 2, 0, 0));

        assertThat(target()).containsExactly(1, 1);
        for (long id : ids) {
            assertThat(node.jobs.get(id).error()).isNull();
            assertThat(node.jobs.log(id).get(0).message()).contains("could not be closed", "Stuck");
            assertThat(node.events).containsOnlyOnce(new JobEvent.Ended(node.jobs.get(id)));
        }
    }

    @Test
    void aJobOfALimitedTypeEndsOnlyOnceItsReaderIsClosed() {
        Node node = node(type("one", job -> Node.intoTarget(DataflowBuilder.from(new Probe(job)), job))
                .with(JobPolicy.defaults().withConcurrency(1)));

        assertThat(node.jobs.execute(ONE).notices()).containsExactly("Closed when RUNNING");
    }

    @Test
    void whatFollowsTheLastBatchCanStillFailTheJob() {
        class Finishing extends Probe {
            Finishing(JobContext job) {
                super(job);
            }

            @Override
            public void finish() {
                throw new DataflowException("Refused");
            }
        }
        class Acknowledging extends Probe {
            Acknowledging(JobContext job) {
                super(job);
            }

            @Override
            public Position position() {
                return Position.of(() -> "1", () -> {
                    throw new DataflowException("Refused");
                });
            }
        }
        Writer<Integer> finishing = new Writer<>() {
            @Override
            public void write(Integer item) {}

            @Override
            public void finish() {
                throw new DataflowException("Refused");
            }
        };
        Node node = node(
                type("reader", job -> Node.intoTarget(DataflowBuilder.from(new Finishing(job)), job)),
                type("position", job -> Node.intoTarget(DataflowBuilder.from(new Acknowledging(job)), job)),
                type(
                        "writer",
                        job -> DataflowBuilder.from(List.of(1))
                                .writer(finishing)
                                .build()));

        for (String type : List.of("reader", "position", "writer")) {
            Job job = node.jobs.execute(JobRequest.of(type));
            assertThat(job.status()).as(type).isEqualTo(Status.FAILED);
            assertThat(job.error()).contains("Refused");
        }
    }

    @Test
    void aJobThatWasTakenOverNeitherEndsNorWrites() {
        Node node = node(one(job -> database.execute("UPDATE dataflow_job SET status = 'FAILED', attempt = 2")));

        assertThat(node.jobs.execute(ONE).status()).isEqualTo(Status.FAILED);
        assertThat(target()).isEmpty();
    }

    @Test
    void aTableThatIsAlteredInAFloodIsSeenByTheNextJob() {
        Node node = node(type("one", job -> {
            if (job.id() == 30) {
                database.execute("ALTER TABLE target ADD COLUMN m INTEGER");
            }
            return DataflowBuilder.from(List.of(Map.of("n", job.id(), "m", 7)))
                    .writer(Jdbc.insert(job.dataSource(), "target").ignoring("*"))
                    .build();
        }));
        node.jobs.addAll(Collections.nCopies(40, ONE));

        assertThat(node.jobs.runPending(1).completed()).isEqualTo(40);
        assertThat(database.count("target WHERE m = 7")).isEqualTo(11);
        assertThat(node.jobs.get(30).notices()).isEmpty();
    }

    @Test
    void jobsOfAnotherTypeAreNotClaimedAheadBehindAFlood() {
        List<Long> running = new CopyOnWriteArrayList<>();
        Node node = node(
                task("short", job -> {}),
                task("other", job -> running.add(database.count("dataflow_job WHERE status = 'RUNNING'"))));
        node.jobs.addAll(Collections.nCopies(60, JobRequest.of("short")));
        node.jobs.addAll(Collections.nCopies(5, JobRequest.of("other")));

        node.jobs.runPending(1);

        assertThat(running).hasSize(5).startsWith(1L);
    }
}
