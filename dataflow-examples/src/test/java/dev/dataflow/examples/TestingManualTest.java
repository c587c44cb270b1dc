package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;

@DirtiesContext
@SpringBootTest(properties = "spring.datasource.url=jdbc:sqlite:target/test-${random.uuid}.db")
class TestingManualTest {
    @Autowired
    Jobs jobs;

    @Autowired
    JdbcTemplate jdbc;

    @Test
    void stepsNeedNoSpring() {
        List<Integer> written = new ArrayList<>();
        Result result = DataflowBuilder.from(List.of("4", "many", "0"))
                .step(Integer::parseInt)
                .filter(quantity -> quantity > 0)
                .writer(written::add)
                .run();

        assertThat(written).containsExactly(4);
        assertThat(result.rejections()).extracting(Rejection::position).containsExactly(2L);
    }

    @Test
    void aTypeRunsAsAJob() {
        Job job = jobs.execute(JobRequest.of("price-list", "{\"from\": \"classpath:price-list.csv\"}"));

        assertThat(job.status()).as(job.error()).isEqualTo(Job.Status.COMPLETED);
        assertThat(job.counts()).isEqualTo(new Counts(12, 0, 11, 1, 0));
        assertThat(jdbc.queryForObject("SELECT count(*) FROM products", Integer.class))
                .isEqualTo(11);
    }
}
