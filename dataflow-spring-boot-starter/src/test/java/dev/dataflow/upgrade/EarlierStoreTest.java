package dev.dataflow.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.testing.AllDatabases;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;

/**
 * Every version must open the stores of those before it. A released fixture is never changed: to add one, copy
 * target/store.sql, which this test leaves, beside the others.
 */
class EarlierStoreTest {
    private static final long STOPPED_IMPORT = 1;
    private static final long NIGHTLY = 1;
    private static final Path FIXTURES = Path.of("src/test/resources/dev/dataflow/upgrade");

    @ParameterizedTest
    @ValueSource(strings = {"store-0.1.0.sql", "store-format-2.sql", "store-format-3.sql"})
    void aStoreOfAnEarlierVersionIsUsedInFull(String fixture) throws Exception {
        assertUsable(FIXTURES.resolve(fixture));
    }

    /** The fixtures are SQLite's. Each other database gets the tables of that version, and their rows. */
    @ParameterizedTest
    @AllDatabases
    void itsJobsAndSchedulesAreUsedOnEveryDatabase(TestDatabase.Choice choice) throws Exception {
        for (String fixture : List.of("store-0.1.0.sql", "store-format-2.sql", "store-format-3.sql")) {
            try (TestDatabase original = load(FIXTURES.resolve(fixture));
                    TestDatabase database = choice.create()) {
                int version = Integer.parseInt(
                        original.value("SELECT max(version) FROM dataflow_version WHERE part = 'jobs'"));
                new Migrations(List.of(new SchemaPart(
                                "jobs", SchemaPart.JOBS.changelogs().subList(0, version))))
                        .update(StoreDatabase.of(database));
                database.execute("CREATE TABLE stock (sku VARCHAR(10), quantity INTEGER)");
                for (String table : List.of(
                        "stock",
                        "dataflow_job",
                        "dataflow_rejection",
                        "dataflow_log",
                        "dataflow_state",
                        "dataflow_schedule")) {
                    DataflowBuilder.from(Jdbc.read(original, table))
                            .writer(Jdbc.insert(database, table))
                            .failAfterRejectionsInARow(1)
                            .run();
                }

                new StoreFixtures(database)
                        .application(true)
                        .run(context -> assertJobsAndSchedulesGoOn(context, database));
            }
        }
    }

    @Test
    void soIsOneOfThisVersion() throws Exception {
        try (TestDatabase database = TestDatabase.create(Kind.SQLITE)) {
            assertUsable(Files.writeString(Path.of("target/store.sql"), new StoreFixtures(database).write()));
        }
    }

    private static TestDatabase load(Path script) throws Exception {
        TestDatabase database = TestDatabase.create(Kind.SQLITE);
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(Files.readString(script));
        }
        return database;
    }

    private static void assertUsable(Path script) throws Exception {
        try (TestDatabase database = load(script)) {
            StoreFixtures fixtures = new StoreFixtures(database);
            fixtures.application(true).run(context -> {
                assertJobsAndSchedulesGoOn(context, database);
                assertThat(context.getBean(Shipping.class).shipAll().errors()).isEmpty();
            });
            assertThat(fixtures.shipped)
                    .containsExactlyInAnyOrder(
                            new Change("product", "thé", Change.Kind.UPDATE, Map.of("stock", 12)),
                            new Change("product", "mug", Change.Kind.DELETE, Map.of()));
        }
    }

    private static void assertJobsAndSchedulesGoOn(ApplicationContext context, TestDatabase database) {
        Jobs jobs = context.getBean(Jobs.class);
        assertThat(jobs.runPending().completed()).as("the queued job").isEqualTo(1);
        assertResumesAndReplays(jobs, database);
        assertScheduleGoesOn(context.getBean(Schedules.class), jobs, context.getBean(Watermarks.class));
    }

    private static void assertResumesAndReplays(Jobs jobs, TestDatabase database) {
        assertThat(jobs.get(STOPPED_IMPORT).error()).contains("The catalogue is away.");
        assertThat(jobs.log(STOPPED_IMPORT)).isNotEmpty();
        assertThat(stock(database)).isEqualTo("acd");

        jobs.retry(STOPPED_IMPORT);
        jobs.runPending();
        assertThat(jobs.get(STOPPED_IMPORT).counts().read()).isEqualTo(6);
        assertThat(stock(database)).isEqualTo("acdef");

        assertThat(jobs.rejections(STOPPED_IMPORT)).singleElement().satisfies(rejection -> {
            assertThat(rejection.line()).isEqualTo(3);
            assertThat(rejection.reason()).contains("Unknown product");
        });
        assertThat(jobs.replay(STOPPED_IMPORT).status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(stock(database)).isEqualTo("abcdef");
    }

    private static void assertScheduleGoesOn(Schedules schedules, Jobs jobs, Watermarks watermarks) {
        Schedule nightly = schedules.get(NIGHTLY);
        assertThat(nightly.label()).isEqualTo("Nächtlich");
        assertThat(nightly.nextRuns())
                .startsWith(Instant.parse("2100-01-01T01:30:00Z"), Instant.parse("2100-01-02T01:30:00Z"));

        schedules.runNow(NIGHTLY);
        jobs.runPending();
        assertThat(watermarks.list(Watermarks.Key.ofSchedule(NIGHTLY)))
                .map(Watermarks.Entry::value)
                .containsExactly("20");
    }

    private static String stock(TestDatabase database) {
        return database.query("SELECT sku FROM stock ORDER BY sku").stream()
                .map(row -> row.get(0))
                .collect(Collectors.joining());
    }
}
