package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.intoTarget;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");

    @TempDir
    Path folder;

    record Entry(String number, String note, int weight) {}

    private Node loader() {
        List<Entry> entries = List.of(
                new Entry("1", "", 1),
                new Entry("two", "=1+1", -2),
                new Entry("three", "a\0b\n\"c\"", 3),
                new Entry("four", "", 4));
        return node(type(
                "load",
                job -> intoTarget(
                        DataflowBuilder.from(entries).step(entry -> {
                            int n = Integer.parseInt(entry.number());
                            Entry original = entries.get(n - 1);
                            return entry.equals(new Entry(entry.number(), original.note(), original.weight())) ? n : -n;
                        }),
                        job)));
    }

    @Test
    void correctedRowsAreWrittenOnceHoweverOftenTheyAreReplayed() throws IOException {
        Node node = loader();
        long id = node.jobs.execute(LOAD).id();
        assertThat(node.jobs.rejections(id)).extracting(Rejection::position).containsExactly(2L, 3L, 4L);
        assertThat(node.events).last().isInstanceOf(JobEvent.Rejected.class);
        Path file = folder.resolve("rejected.csv");
        assertThat(node.jobs.exportRejections(id, file)).isEqualTo(3);
        assertThat(Files.readString(file))
                .startsWith("number,note,weight,_reason")
                .contains("'=1+1,-2");

        long queued = node.jobs.addReplay(id);
        assertThat(node.jobs.get(queued).status()).isEqualTo(Job.Status.PENDING);
        assertThatThrownBy(() -> node.jobs.addReplay(id, file)).hasMessageContaining("see job " + queued);
        node.jobs.runPending();
        assertThat(node.jobs.get(queued).counts().rejected()).isEqualTo(3);
        assertThat(node.jobs.replay(id).counts().rejected()).isEqualTo(3);
        Files.writeString(file, Files.readString(file).replace("two,", "2,"));
        Job second = node.jobs.replay(id, file);
        assertThat(second.counts()).isEqualTo(new Counts(3, 0, 1, 0, 2));
        Files.writeString(file, Files.readString(file).replace("three,", "3,").replace("four,", "4,"));
        assertThat(node.jobs.replay(id, file).counts()).isEqualTo(new Counts(2, 0, 2, 0, 0));

        assertThatThrownBy(() -> node.jobs.replay(id, file)).hasMessageContaining("already");
        assertThatThrownBy(() -> node.jobs.replay(second.id())).hasMessageContaining("already");
        assertThat(target()).isEqualTo(upTo(4));
    }

    @Test
    void aRejectionTooLargeForTheStoreCostsOnlyItsRow() {
        boolean limited = database.kind() == TestDatabase.Kind.MARIADB;
        int length = limited ? Integer.parseInt(database.value("SELECT @@max_allowed_packet")) / 4 : 200_000;
        List<Entry> entries = List.of(new Entry("1", "", 1), new Entry("two", "\\".repeat(length), 2));
        Node node = node(type(
                "load",
                job -> intoTarget(DataflowBuilder.from(entries).step(it -> Integer.parseInt(it.number())), job)));

        Job job = node.jobs.execute(LOAD);

        assertThat(job.counts()).isEqualTo(new Counts(2, 0, 1, 0, 1));
        assertThat(node.jobs.exportRejections(job.id(), folder.resolve("rejected.csv")))
                .isEqualTo(1);
        assertThat(node.jobs.rejections(node.jobs.replay(job.id()).id()))
                .singleElement()
                .matches(again -> again.reason().contains(limited ? "too large" : "two"));
    }

    @Test
    void aWrongFileAndADryRunAreRefusedWithNothingTaken() throws IOException {
        Node node = loader();
        Job dry = node.jobs.execute(LOAD.withDryRun());
        assertThat(dry.preview()).containsExactly("{\"n\":1}");
        assertThatThrownBy(() -> node.jobs.replay(dry.id())).hasMessageContaining("dry run");
        long id = node.jobs.execute(LOAD).id();
        Path file = folder.resolve("rejected.csv");

        node.jobs.exportRejections(dry.id(), file);
        assertThatThrownBy(() -> node.jobs.replay(id, file))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("no rejection of job " + id);
        Files.writeString(file, "number,note\n2,x\n");
        assertThatThrownBy(() -> node.jobs.replay(id, file)).hasMessageContaining("no column _rejection");

        assertThat(node.jobs.list(JobQuery.newest())).hasSize(2);
        assertThat(target()).containsExactly(1);
    }
}
