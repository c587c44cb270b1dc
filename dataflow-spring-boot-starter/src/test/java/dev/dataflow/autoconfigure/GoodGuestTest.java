package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schema;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.transaction.TransactionManager;
import tools.jackson.databind.ObjectMapper;

class GoodGuestTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    DataSourceInitializationAutoConfiguration.class,
                    DataflowAutoConfiguration.class,
                    DataflowDataSourceAutoConfiguration.class))
            .withBean("greet", Greet.class);

    @TempDir
    Path folder;

    static class Greet implements DataflowType<Greet.Options> {
        record Options(Secret name) {}

        final List<String> greeted = new CopyOnWriteArrayList<>();
        final List<Job> ended = new CopyOnWriteArrayList<>();

        // A type may queue jobs of its own.
        Greet(Jobs jobs) {}

        @Override
        public Dataflow build(Options options, JobContext job) {
            return DataflowBuilder.from(List.of(job.reveal(options.name())))
                    .writer(greeted::add)
                    .build();
        }

        @EventListener
        void on(JobEvent.Ended event) {
            ended.add(event.job());
        }
    }

    private ApplicationContextRunner withNoDatabase() {
        return application
                .withClassLoader(new FilteredClassLoader("org.h2"))
                .withPropertyValues("dataflow.embedded.path=" + folder.resolve("data/jobs.db"));
    }

    @Test
    void anApplicationWithADatabaseGetsOnlyBeansOfOurOwn() {
        application.run(context -> {
            assertThat(context)
                    .hasSingleBean(DataSource.class)
                    .doesNotHaveBean("dataflowDataSource")
                    .doesNotHaveBean(ObjectMapper.class)
                    .doesNotHaveBean(TransactionManager.class)
                    .doesNotHaveBean(TaskScheduler.class);
            assertThat(context.getBean(Schema.class).dumpUpdate()).isEmpty();
        });
    }

    @Test
    void theEmbeddedWorkerRunsJobsOnTheEmbeddedDatabase() {
        withNoDatabase()
                .withPropertyValues("dataflow.worker.enabled=true", "dataflow.secrets.my-name=Ada")
                .run(context -> {
                    context.getBean(Jobs.class).add(JobRequest.of("greet", "{\"name\": \"my-name\"}"));

                    Greet greet = context.getBean(Greet.class);
                    await().until(() -> !greet.ended.isEmpty());
                    assertThat(greet.greeted).containsExactly("Ada");
                    assertThat(folder.resolve("data/jobs.db")).exists();
                });
    }

    @Test
    void neitherRunPendingNorDumpSchemaCreatesTheEmbeddedDatabase() {
        withNoDatabase()
                .withPropertyValues("dataflow.command=dump-schema")
                .run(context ->
                        assertThat(context.getBean(Schema.class).dumpUpdate()).contains("AUTOINCREMENT"));
        withNoDatabase()
                .withPropertyValues("dataflow.command=run-pending")
                .run(context -> assertThatThrownBy(context.getBean(Jobs.class)::runPending)
                        .hasMessageContainingAll("jobs.db", "spring.datasource.url"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void ofTwoDataSourcesOneMustBeNamed() {
        ApplicationContextRunner two = application
                .withBean("shop", TestDatabase.class, () -> TestDatabase.create(Kind.H2))
                .withBean("etl", TestDatabase.class, () -> TestDatabase.create(Kind.H2));

        two.run(context -> assertThat(context)
                .getFailure()
                .rootCause()
                .hasMessageContainingAll("dataflow.connection", "shop or etl"));
        two.withPropertyValues("dataflow.connection=etl")
                .run(context -> assertThat(
                                context.getBean("etl", TestDatabase.class).count("dataflow_job"))
                        .isZero());
    }

    @Test
    void ofTwoDataSourcesThePrimaryHoldsTheTablesAndTheOtherStaysEmpty() {
        application
                .withBean("archive", TestDatabase.class, () -> TestDatabase.create(Kind.SQLITE))
                .withBean("shop", TestDatabase.class, () -> TestDatabase.create(Kind.H2), bean -> bean.setPrimary(true))
                .run(context -> {
                    assertThat(context.getBeansOfType(DataSource.class)).containsOnlyKeys("archive", "shop");
                    assertThat(context.getBean("shop", TestDatabase.class).count("dataflow_job"))
                            .isZero();
                    assertThat(context.getBean("archive", TestDatabase.class).count("sqlite_master"))
                            .isZero();
                });
    }

    @Test
    void theApplicationsOwnMigrationMayCreateTheTables() throws IOException {
        ApplicationContextRunner validating = application.withPropertyValues("dataflow.schema.mode=validate");
        validating.run(context -> assertThat(context).getFailure().hasMessageContaining("dump-schema --update"));
        try (TestDatabase unused = TestDatabase.create(Kind.H2)) {
            Schema schema = new Migrations(List.of(SchemaPart.JOBS)).scriptsFor(StoreDatabase.of(unused));
            Path script = Files.writeString(folder.resolve("schema.sql"), schema.dump("h2"));

            validating
                    .withPropertyValues("spring.sql.init.schema-locations=" + script.toUri())
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    @Test
    void anUnreachableDatabaseGivesOneMessageWithoutThePassword() throws IOException {
        int closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }
        application
                .withPropertyValues(
                        "spring.datasource.url=jdbc:postgresql://127.0.0.1:" + closed + "/x?password=hunter2")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("Cannot connect", "127.0.0.1:" + closed)
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void aTestWithNoDatabaseGetsOneThatEndsWithIt() {
        List<Path> files = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            application
                    .withClassLoader(new FilteredClassLoader("org.h2"))
                    .withSystemProperties("user.home=" + folder)
                    .run(context -> {
                        assertThat(context.getBean(Jobs.class).list(JobQuery.newest()))
                                .isEmpty();
                        new JdbcTemplate(context.getBean(DataSource.class)).execute("CREATE TABLE mine (n INTEGER)");
                        files.add(Path.of(context.getBean(EmbeddedDatabase.class)
                                .getJdbcUrl()
                                .replace("jdbc:sqlite:", "")));
                        assertThat(files.get(files.size() - 1)).exists();
                    });
        }

        assertThat(files)
                .hasSize(2)
                .allSatisfy(file -> assertThat(file.getParent()).doesNotExist());
        assertThat(folder).isEmptyDirectory();
    }
}
