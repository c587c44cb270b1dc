package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.intoTarget;
import static dev.dataflow.testing.TestTypes.numbers;
import static dev.dataflow.testing.TestTypes.task;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowException;
import dev.dataflow.Secret;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class NoticesTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");

    private final AtomicBoolean broken = new AtomicBoolean(true);

    @Test
    void aResumedJobKeepsTheNoticesOfItsEarlierAttempt() {
        Node node = node(type(
                "load",
                job -> intoTarget(
                        numbers(30).step(n -> {
                            if (n == 2) {
                                job.notice("title", "A title was passed over.");
                            }
                            job.notice("last", "The last was " + n + ".");
                            if (n == 20 && broken.getAndSet(false)) {
                                throw new DataflowException("The source is away.");
                            }
                            return n;
                        }),
                        job)));

        Job failed = node.jobs.execute(LOAD);
        node.jobs.retry(failed.id());
        node.jobs.runPending();

        assertThat(failed.notices()).containsExactly("The last was 20.", "A title was passed over.");
        assertThat(node.jobs.get(failed.id()).notices())
                .containsExactly("The last was 30.", "A title was passed over.");
    }

    @Test
    void aJobThatStartsAgainForgetsThem() {
        Node node = node(task("load", job -> {
            if (broken.getAndSet(false)) {
                job.notice("title", "A title was passed over.");
                throw new DataflowException("The file is bad.");
            }
        }));

        Job failed = node.jobs.execute(LOAD);
        node.jobs.retry(failed.id());
        node.jobs.runPending();

        assertThat(failed.notices()).hasSize(1);
        assertThat(node.jobs.get(failed.id()).notices()).isEmpty();
    }

    @Test
    void aJobThatReadsNothingStoresThemWithoutSecretsAndWithinBounds() {
        Node node = node(task("load", job -> {
            String token = job.reveal(new Secret("token"));
            for (int i = 0; i < 500; i++) {
                job.notice(token + i, i + " had " + token + "\0");
            }
        }));

        long id = node.jobs.add(LOAD);
        node.jobs.runPending();

        assertThat(node.jobs.get(id).notices())
                .hasSize(101)
                .startsWith("0 had ***\\0")
                .endsWith("There are more than 100 notices. The job's log has the others.");
        assertThat(database.value("SELECT notices FROM dataflow_job")).doesNotContain("s3cr3t");
    }

    @Test
    void aSplitJobShowsThoseOfItsPartitionsOnceEach() {
        PartitionsTest.Load load = new PartitionsTest.Load();
        load.visit = (number, job) -> {
            job.notice("zone", "The zone is " + job.zone().map(String::valueOf).orElse("not given") + ".");
            job.notice("last", "The last was " + number + ".");
        };

        Job job = node(load).jobs.execute(LOAD);

        assertThat(job.notices())
                .containsExactly("The zone is not given.", "The last was 10.", "The last was 20.", "The last was 30.");
    }
}
