package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.intoTarget;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Counts;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupReplayTest extends OnEachDatabase {
    @TempDir
    Path folder;

    record Amount(String entry, int amount) {}

    @Test
    void partitionsAreRefusedWithNothingWritten() throws IOException {
        Path source = Files.writeString(folder.resolve("in.csv"), "entry,amount\n" + "A,1\n".repeat(100));
        Node node = node(new Split(source));

        Job job = node.jobs.execute(JobRequest.of("split"));

        assertThat(job.status()).isEqualTo(Job.Status.FAILED);
        assertThat(job.error()).contains("cannot run in partitions");
        assertThat(target()).isEmpty();
    }

    record Split(Path source) implements DataflowType<DataflowType.NoOptions> {
        @Override
        public List<Partition> partitions(NoOptions options, JobContext job) throws IOException {
            return FileSource.of(source).partitions(2);
        }

        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return intoTarget(
                    DataflowBuilder.from(Csv.read(FileSource.of(source).partitionOf(job), Amount.class))
                            .groupBy(Amount::entry, List::size),
                    job);
        }
    }

    @Test
    void aGroupIsCorrectedAndReplayedWhole() throws IOException {
        Path source = Files.writeString(
                folder.resolve("in.csv"), "entry,amount\nA,1\nB,1\nB,one\nC,1\nC,two\nD,4\nE,5\nE,junk\n");
        Node node = node(type(
                "load",
                job -> intoTarget(
                        DataflowBuilder.from(Csv.read(source, Amount.class))
                                .groupBy(
                                        Amount::entry,
                                        lines -> lines.stream()
                                                .mapToInt(Amount::amount)
                                                .sum()),
                        job)));
        Job job = node.jobs.execute(JobRequest.of("load"));
        assertThat(job.counts()).isEqualTo(new Counts(8, 0, 2, 0, 6));
        Path file = folder.resolve("rejected.csv");
        node.jobs.exportRejections(job.id(), file);
        List<String> rows = new ArrayList<>(Files.readAllLines(file));

        Files.write(file, rows.subList(0, 2));
        assertThatThrownBy(() -> node.jobs.replay(job.id(), file))
                .hasMessageContaining("Rejections 1 to 2 of job %d are the lines of one group", job.id());
        assertThat(node.jobs.replay(job.id()).counts()).isEqualTo(new Counts(6, 0, 0, 0, 6));

        rows.replaceAll(row -> row.replace("B,one,", "B,1,"));
        Collections.shuffle(rows.subList(1, rows.size()), new Random(1));
        Files.write(file, rows);
        assertThat(node.jobs.replay(job.id(), file).counts()).isEqualTo(new Counts(6, 0, 2, 0, 4));

        rows.replaceAll(row -> row.replace("C,two,", "C,2,").replace("E,junk,", ",,"));
        Files.write(file, rows);
        assertThat(node.jobs.replay(job.id(), file).counts()).isEqualTo(new Counts(4, 0, 3, 1, 0));
        assertThat(target()).isEqualTo(upTo(5));
    }
}
