package dev.dataflow.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.LogLine;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The example in docs/partitions.md. */
class PartitionsManualTest {

    static class ArchiveOrders implements DataflowType<DataflowType.NoOptions> {

        @Override
        public List<Partition> partitions(NoOptions options, JobContext job) throws SQLException {
            return Jdbc.read(job.dataSource(), "orders").partitions("id", 4);
        }

        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(Jdbc.read(job.dataSource(), "orders").partitionOf(job))
                    .writer(Jdbc.insert(job.dataSource(), "archive"))
                    .build();
        }

        @Override
        public Optional<FinalAction> finalAction(NoOptions options, JobContext job) {
            return Optional.of(total -> job.log().info("Archived {} orders.", total.written()));
        }
    }

    @Test
    void aTableIsCopiedInRangesOfItsKey() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE);
                Node node = new Node(database.url(), new ArchiveOrders())) {
            database.execute(
                    "CREATE TABLE orders (id INTEGER PRIMARY KEY)",
                    "CREATE TABLE archive (id INTEGER)",
                    "INSERT INTO orders VALUES (1), (2), (3), (5), (8), (13), (21), (34)");

            Job job = node.jobs.execute(JobRequest.of("archive-orders"));

            assertThat(node.jobs.log(job.id()))
                    .extracting(LogLine::message)
                    .contains("Archived 8 orders.")
                    .anyMatch(line -> line.startsWith("Split into 4 partitions"));
            assertThat(database.query("SELECT count(*), sum(id) FROM archive")).containsExactly(List.of("8", "87"));
        }
    }
}
