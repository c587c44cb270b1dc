package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Writers;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestTypes;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SmallPoolTest {
    private TestDatabase database;

    @BeforeEach
    void createTables() {
        database = TestDatabase.create(TestDatabase.Kind.POSTGRES);
        database.execute("CREATE TABLE source AS SELECT 1 AS n", "CREATE TABLE target (n INTEGER)");
    }

    @AfterEach
    void dropDatabase() throws IOException {
        if (database != null) {
            database.close();
        }
    }

    @Test
    void anExportThatHoldsTheStoresOnlyConnectionSaysSo() {
        try (Node node = new Node(
                database.url(),
                type(
                        "export",
                        job -> DataflowBuilder.from(Jdbc.read(job.dataSource(), "source"))
                                .writer(Writers.discard())
                                .build()),
                type("load", job -> Node.intoTarget(TestTypes.numbers(20), job)))) {
            node.pool.setMaximumPoolSize(1);

            Job export = node.jobs.execute(JobRequest.of("export"));

            assertThat(export.error()).contains("pool is too small", "maximum-pool-size");
            assertThat(export.attempt()).isEqualTo(1);
            assertThat(node.jobs.execute(JobRequest.of("load")).counts().written())
                    .isEqualTo(20);
        }
    }

    @Test
    void soDoesACopyWithinAnotherPool() {
        try (HikariDataSource other = new HikariDataSource();
                Node node = new Node(
                        database.url(),
                        type(
                                "copy",
                                job -> DataflowBuilder.from(Jdbc.read(other, "source"))
                                        .writer(Jdbc.insert(other, "target"))
                                        .build()))) {
            other.setJdbcUrl(database.url());
            other.setMaximumPoolSize(1);

            assertThat(node.jobs.execute(JobRequest.of("copy")).error()).contains("pool is too small");
        }
    }
}
