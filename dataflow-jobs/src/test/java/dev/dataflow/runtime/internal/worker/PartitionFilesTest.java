package dev.dataflow.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Partitions that write files, in a real store. */
class PartitionFilesTest {
    @TempDir
    Path folder;

    private final AtomicLong price = new AtomicLong(1);

    class Prices implements DataflowType<Prices.Options> {
        record Options(String name) {}

        @Override
        public List<Partition> partitions(Options options, JobContext job) {
            return List.of(new Partition("GOLD", "GOLD"), new Partition("SILVER", "SILVER"));
        }

        @Override
        public Dataflow build(Options options, JobContext job) {
            String group = job.partition().orElseThrow().value();
            return DataflowBuilder.from(List.of(Map.of(group, price.get())))
                    .writer(Formats.write(folder.resolve(options.name().formatted(group))))
                    .build();
        }
    }

    @Test
    void eachReplacesItsOwnFileButTwoCannotShareOne() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE);
                Node node = new Node(database.url(), new Prices())) {
            for (int run = 1; run <= 2; run++) {
                price.set(run);
                assertThat(execute(node, "prices-%s.csv").status()).isEqualTo(Job.Status.COMPLETED);
                assertThat(Runs.read(Formats.read(
                                        folder.resolve("prices-*.csv"),
                                        ReadOptions.defaults().withHeaderLine(1)))
                                .texts())
                        .containsExactly("{GOLD=" + run + "}", "{SILVER=" + run + "}");

                Job shared = execute(node, "all.csv");
                assertThat(shared.status()).isEqualTo(Job.Status.FAILED);
                assertThat(shared.error()).contains("must not replace");
            }
        }
    }

    private static Job execute(Node node, String name) {
        return node.jobs.execute(JobRequest.of("prices", PlainJson.write(Map.of("name", name))));
    }
}
