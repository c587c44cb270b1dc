package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.numbers;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowType;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.JobRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SyncsSideBySideTest extends OnEachDatabase {
    @Test
    void syncsOfDifferentTablesAllComplete() {
        List<String> tables = List.of("a", "b", "c");
        tables.forEach(
                table -> database.execute("CREATE TABLE %s (n INTEGER PRIMARY KEY, job BIGINT)".formatted(table)));
        Node node = patientNode(tables.stream()
                .map(table -> type(
                        table,
                        job -> numbers(200)
                                .step(n -> Map.of("n", n, "job", job.id()))
                                .writer(Jdbc.sync(job.dataSource(), table, "n"))
                                .batchSize(20)
                                .build()))
                .toArray(DataflowType<?>[]::new));

        for (int round = 0; round < 2; round++) {
            List<Long> ids =
                    node.jobs.addAll(tables.stream().map(JobRequest::of).toList());
            node.jobs.runPending();

            assertThat(ids).map(node.jobs::get).allSatisfy(job -> {
                assertThat(job.error()).isNull();
                assertThat(database.count(job.type() + " WHERE job = " + job.id()))
                        .isEqualTo(200);
            });
        }
    }
}
