package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.BatchWriter;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Figures;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedules;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.testing.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@Timeout(60)
class MetricsTest {
    private final MeterRegistry meters = new SimpleMeterRegistry();

    @AutoClose
    private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.H2);

    private ApplicationContextRunner measured(TestDatabase store) {
        return Watched.on(store)
                .withBean(MeterRegistry.class, () -> meters)
                .withPropertyValues("dataflow.metrics.interval=20ms");
    }

    @Test
    void attemptsAreTimedTheirRowsCountedAndTheirStepsKnowTheJob() {
        measured(database).run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            jobs.execute(Watched.ending("rejected"));
            assertThat(context.getBean(Watched.class).contexts).hasSize(4).containsOnly("1 watched");
            jobs.execute(Watched.ending("failed"));
            jobs.execute(Watched.ending("well").withDryRun());

            assertThat(Stream.of("completed", "failed"))
                    .allMatch(outcome -> meters.get("dataflow.job")
                                    .tags("type", "watched", "outcome", outcome)
                                    .timer()
                                    .count()
                            == 1);
            assertThat(Stream.of("read", "written", "rejected")
                            .map(outcome -> meters.get("dataflow.rows")
                                    .tag("outcome", outcome)
                                    .counter()
                                    .count()))
                    .containsExactly(8.0, 3.0, 5.0);
        });
    }

    @ParameterizedTest
    @EnumSource
    void gaugesAndHealthFollowTheStoreAndAFailedJobLeavesTheApplicationUp(TestDatabase.Kind kind) throws IOException {
        try (TestDatabase store = TestDatabase.create(kind)) {
            measured(store).run(context -> {
                Jobs jobs = context.getBean(Jobs.class);
                Schedules schedules = context.getBean(Schedules.class);
                schedules.add(Watched.dueSince(Duration.ofMinutes(1), "well"));
                schedules.add(Watched.dueSince(Duration.ofMinutes(1), "failed"));
                jobs.runPending();
                schedules.add(Watched.dueSince(Duration.ofHours(1), "well"));
                jobs.add(Watched.ending("well").withAt(Instant.now().plusSeconds(600)));
                jobs.add(Watched.ending("well").withAt(Instant.now().minusSeconds(600)));
                Instant success = jobs.last(JobQuery.newest().withScheduleId(1))
                        .orElseThrow()
                        .endedAt();

                await().ignoreExceptions()
                        .until(() -> gauge("queue.age") >= 600 && gauge("schedule.delay", "schedule", "3") >= 3_600);
                assertThat(gauge("queue.depth")).isEqualTo(1);
                assertThat(gauge("schedule.last.success", "schedule", "1"))
                        .isEqualTo((double) success.getEpochSecond());
                assertThat(gauge("schedule.last.success", "schedule", "2")).isZero();
                Health health = context.getBean(HealthIndicator.class).health();
                assertThat(health.getStatus()).isEqualTo(Status.UP);
                assertThat(health.getDetails())
                        .containsEntry("failingSchedules", List.of(2L))
                        .containsEntry("overdueSchedules", List.of(3L));

                schedules.remove(3);
                await().until(() ->
                        meters.find("dataflow.schedule.delay").gauges().size() == 2);
            });
        }
    }

    @Test
    void aStoreThatCannotBeReadIsDownAndFeaturesKeepTheirGauges() {
        measured(database).withBean(Outbox.class).run(context -> {
            await().ignoreExceptions().until(() -> gauge("queue.depth") == 0);
            database.execute("DROP TABLE dataflow_worker");

            await().until(() -> Double.isNaN(gauge("queue.depth")));
            assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                    .isEqualTo(Status.DOWN);
            assertThat(gauge("outbox.waiting", "channel", "mail")).isEqualTo(7);
        });
    }

    @Test
    void healthReadsTheStoreOnceInAnInterval() {
        Watched.on(database).withPropertyValues("dataflow.metrics.interval=1h").run(context -> {
            HealthIndicator indicator = context.getBean(HealthIndicator.class);
            Health first = indicator.health();
            context.getBean(Jobs.class).add(Watched.ending("well"));

            assertThat(indicator.health()).isEqualTo(first);
        });
    }

    @Test
    void jobsRunWithoutMicrometerAndActuator() {
        Watched.on(database)
                .withClassLoader(new FilteredClassLoader("io.micrometer.core", "org.springframework.boot.health"))
                .run(context -> {
                    assertThat(context)
                            .doesNotHaveBean(AttemptWatcher.class)
                            .doesNotHaveBean("dataflowHealthIndicator");
                    assertThat(context.getBean(Jobs.class)
                                    .execute(Watched.ending("well"))
                                    .counts()
                                    .written())
                            .isEqualTo(4);
                });
    }

    @Test
    void whatAJobDoesToATableIsCountedOncePerCommit() {
        BatchWriter<Integer> table = batch -> batch.count(new RowCounts(1, 2, 3, 4));
        measured(database).withBean(Load.class, () -> new Load(table)).run(context -> {
            context.getBean(Jobs.class).execute(JobRequest.of("load"));

            assertThat(Stream.of("inserted", "updated", "unchanged", "removed")
                            .map(outcome -> meters.get("dataflow.rows")
                                    .tags("type", "load", "outcome", outcome)
                                    .counter()
                                    .count()))
                    .containsExactly(2.0, 4.0, 6.0, 8.0);
        });
    }

    record Load(BatchWriter<Integer> table) implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(List.of(1, 2))
                    .writer(table)
                    .batchSize(1)
                    .build();
        }
    }

    private double gauge(String name, String... tags) {
        return meters.get("dataflow." + name).tags(tags).gauge().value();
    }

    static final class Outbox implements Figures {
        @Override
        public String name() {
            return "outbox";
        }

        @Override
        public String label() {
            return "Outbox";
        }

        @Override
        public String subject() {
            return "channel";
        }

        @Override
        public List<Measure> measures() {
            return List.of(new Measure("waiting", "Waiting", Unit.COUNT, false));
        }

        @Override
        public List<Line> read() {
            return List.of(new Line("mail", List.of(7L)));
        }
    }
}
