package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.alert.Alert;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What alerts and meters say of a job that is held. */
@Timeout(60)
class HeldJobWatchTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.H2);

    private final MeterRegistry meters = new SimpleMeterRegistry();

    static final class Stock implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(List.of(Map.of("id", 3)))
                    .writer(Jdbc.sync(job.dataSource(), "stock", "id").holdingIf(Guard.removesRows(1)))
                    .build();
        }
    }

    @Test
    void itAlertsLetsItsScheduleGoOnAndIsCountedOnlyOnceApplied() {
        database.execute("CREATE TABLE stock (id INTEGER PRIMARY KEY)");
        database.execute("INSERT INTO stock VALUES (1), (2)");
        try (TestServer hook = TestServer.start(call -> Reply.status(200))) {
            Watched.on(database)
                    .withBean(Stock.class)
                    .withBean(MeterRegistry.class, () -> meters)
                    .withPropertyValues(
                            "dataflow.metrics.interval=20ms", "dataflow.alerts.webhook.url=" + hook.url("/hook"))
                    .run(context -> {
                        Jobs jobs = context.getBean(Jobs.class);
                        Schedules schedules = context.getBean(Schedules.class);
                        long schedule = schedules
                                .add(ScheduleRequest.of("stock", "1d").withEnabled(false))
                                .id();
                        schedules.runNow(schedule);
                        jobs.runPending();
                        long newer = schedules.runNow(schedule);
                        jobs.runPending();
                        assertThat(context.getBean(Watched.class).alerts)
                                .map(Alert::summary)
                                .hasSize(2)
                                .startsWith(
                                        "Job 1 (stock) is held, and waits for approval. It would insert 1 rows, change 0 and remove 2.");
                        await().ignoreExceptions()
                                .until(() ->
                                        meters.get("dataflow.jobs.held").gauge().value() == 1);
                        assertThat(meters.get("dataflow.job")
                                        .tag("outcome", "held")
                                        .timer()
                                        .count())
                                .isEqualTo(2);
                        assertThat(meters.find("dataflow.rows").counters()).isEmpty();

                        jobs.approve(newer);
                        assertThat(Stream.of("read", "written", "filtered", "inserted", "removed")
                                        .map(outcome -> meters.get("dataflow.rows")
                                                .tag("outcome", outcome)
                                                .counter()
                                                .count()))
                                .containsExactly(1.0, 1.0, 0.0, 1.0, 2.0);
                    });
            assertThat(hook.calls())
                    .map(call -> PlainJson.readOptions(call.body()).get("kind"))
                    .containsExactly("JOB_HELD", "JOB_HELD");
        }
    }
}
