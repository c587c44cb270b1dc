package dev.dataflow.runtime.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.shipper.internal.queue.OutboxQueue;
import dev.dataflow.testing.AllDatabases;
import dev.dataflow.testing.Servers;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class SchemaTest {
    private static final Migrations MIGRATIONS = new Migrations(List.of(SchemaPart.JOBS));
    private static final NewJob JOB = NewJob.requested(JobRequest.of("import"), "Größe 😀", 0);

    @TempDir
    Path folder;

    @ParameterizedTest
    @AllDatabases
    void severalStartsAtOnceCreateTheTablesOnce(TestDatabase.Choice choice) throws IOException {
        try (TestDatabase test = choice.create()) {
            Stream.generate(() -> CompletableFuture.runAsync(
                            () -> StoreDatabase.of(test).prepare(), work -> new Thread(work).start()))
                    .limit(3)
                    .toList()
                    .forEach(CompletableFuture::join);

            StoreDatabase database = validated(test, TableNames.DEFAULT);
            assertWorks(database);
            assertThat(test.count("dataflow_version"))
                    .isEqualTo(SchemaPart.JOBS.changelogs().size());
            assertThat(new SchemaScripts(database, MIGRATIONS).dumpUpdate()).isEmpty();
        }
    }

    @ParameterizedTest
    @AllDatabases
    void anUpdateThatWasKilledIsFinishedByTheNextStart(TestDatabase.Choice choice) throws IOException {
        try (TestDatabase test = choice.create()) {
            StoreDatabase.of(test).prepare();
            test.execute(
                    "DROP TABLE dataflow_version",
                    "DELETE FROM dataflow_changelog",
                    "UPDATE dataflow_changelog_lock SET locked = TRUE");

            assertWorks(StoreDatabase.of(test));
        }
    }

    @ParameterizedTest
    @AllDatabases
    void theSchemaAndThePrefixCanBeSet(TestDatabase.Choice choice) throws IOException {
        try (TestDatabase test = choice.create()) {
            String schema = test.kind() == Kind.SQLITE ? null : test.name() + "_etl";
            TableNames names = new TableNames(schema, "etl_");
            try {
                assertWorks(new StoreDatabase(test, names, MIGRATIONS::update));

                assertThat(test.count(names.of("job"))).isEqualTo(1);
                assertThat(test.count(names.of("changelog"))).isPositive();
                assertThatThrownBy(validated(test, TableNames.DEFAULT)::prepare)
                        .isInstanceOf(DataflowException.class)
                        .hasMessageContaining("dump-schema --update");
            } finally {
                if (test.kind() == Kind.MARIADB) {
                    test.execute("DROP DATABASE IF EXISTS " + schema);
                }
            }
        }
    }

    @ParameterizedTest
    @AllDatabases
    void theDumpAppliedByTheDatabasesOwnClientPassesValidation(TestDatabase.Choice choice) throws Exception {
        try (TestDatabase test = choice.create()) {
            StoreDatabase database = validated(test, TableNames.DEFAULT);
            SchemaScripts scripts = new SchemaScripts(database, MIGRATIONS);
            assertThat(scripts.dumpUpdate()).isEqualTo(scripts.dump());

            apply(test, Files.writeString(folder.resolve("schema.sql"), scripts.dump()));

            assertWorks(database);
            assertThat(scripts.dumpUpdate()).isEmpty();
        }
    }

    @ParameterizedTest
    @AllDatabases
    void aFeatureAddsItsTablesToASchemaThatIsInUse(TestDatabase.Choice choice) throws IOException {
        try (TestDatabase test = choice.create()) {
            StoreDatabase.of(test).prepare();
            Migrations more = new Migrations(
                    List.of(SchemaPart.JOBS, new SchemaPart("notes", List.of("dev/dataflow/store/notes-1.sql"))));
            StoreDatabase database = new StoreDatabase(test, TableNames.DEFAULT, more::update);
            assertThat(new SchemaScripts(database, more).dumpUpdate())
                    .contains("dataflow_note")
                    .doesNotContain("dataflow_job");

            database.change(sql -> sql.insert("INSERT INTO {note} (body) VALUES (?)", "hello"));

            assertThat(test.count("dataflow_note")).isEqualTo(1);
            assertWorks(validated(test, TableNames.DEFAULT));
        }
    }

    @Test
    void aServerThatRequiresPrimaryKeysTakesTheSchema() throws IOException {
        try (TestDatabase test = TestDatabase.Server.MYSQL.create()) {
            DataSource strict =
                    new DriverManagerDataSource(test.url() + "&sessionVariables=sql_require_primary_key=ON");
            Migrations all = new Migrations(List.of(SchemaPart.JOBS, OutboxQueue.SCHEMA));

            assertWorks(new StoreDatabase(strict, TableNames.DEFAULT, all::update));
        }
    }

    @ParameterizedTest
    @AllDatabases
    void theJobsOfTheFirstVersionSurviveTheUpdate(TestDatabase.Choice choice) throws IOException {
        try (TestDatabase test = choice.create()) {
            SchemaPart first =
                    new SchemaPart("jobs", SchemaPart.JOBS.changelogs().subList(0, 1));
            long id = new StoreDatabase(test, TableNames.DEFAULT, new Migrations(List.of(first))::update)
                    .transaction(sql -> sql.insert(
                            "INSERT INTO {job} (type, label, options, status, priority, created_at, run_at, dry_run) VALUES ('load', ?, ?, 'PENDING', 0, 0, 0, FALSE)",
                            JOB.label(),
                            "{}"));

            Job job =
                    StoreDatabase.of(test).read(sql -> new JobStore(sql).get(id).job());

            assertThat(job.label()).isEqualTo(JOB.label());
            assertThat(job.notices()).isEmpty();
        }
    }

    @Test
    void mySqlsDriverWorksToo() throws IOException {
        try (TestDatabase test = TestDatabase.create(Kind.MARIADB)) {
            assertWorks(
                    StoreDatabase.of(new DriverManagerDataSource(test.url().replace("jdbc:mariadb:", "jdbc:mysql:"))));
        }
    }

    @Test
    void anUpdateLeavesNoSettingInAPooledConnection() throws Exception {
        try (TestDatabase test = TestDatabase.create(Kind.POSTGRES);
                Connection connection = test.getConnection()) {
            SchemaPart part = SchemaPart.JOBS;
            JdbcTemplate same = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            String before = same.queryForObject("SHOW search_path", String.class);

            LiquibaseRunner.apply(
                    new SchemaChangelog(part, 1, new PostgresStoreDialect(), TableNames.DEFAULT),
                    new StoreSql(connection, new PostgresStoreDialect(), TableNames.DEFAULT, ids -> {}, null));

            assertThat(same.queryForObject("SHOW search_path", String.class)).isEqualTo(before);
        }
    }

    private static StoreDatabase validated(DataSource dataSource, TableNames names) {
        return new StoreDatabase(dataSource, names, MIGRATIONS::validate);
    }

    private static void assertWorks(StoreDatabase database) {
        long id = database.transaction(sql -> new JobStore(sql).add(JOB)).orElseThrow();
        assertThat(database.read(sql -> new JobStore(sql).list(JobQuery.newest()))
                        .get(0))
                .satisfies(job -> {
                    assertThat(job.id()).isEqualTo(id);
                    assertThat(job.label()).isEqualTo(JOB.label());
                    assertThat(Duration.between(job.createdAt(), Instant.now()).abs())
                            .isLessThan(Duration.ofMinutes(5));
                });
    }

    private static void apply(TestDatabase test, Path script) throws Exception {
        if (test.kind() == Kind.H2) {
            test.execute("RUNSCRIPT FROM '" + script + "'");
            return;
        }
        if (test.kind() == Kind.SQLITE) {
            // Given several statements, this call runs them all, as the command-line client does.
            try (Connection connection = test.getConnection()) {
                connection.createStatement().executeUpdate(Files.readString(script));
            }
            return;
        }
        URI server = URI.create(test.url().substring("jdbc:".length()));
        List<String> command = test.kind() == Kind.POSTGRES
                ? List.of("psql", "-X", "-v", "ON_ERROR_STOP=1", server.toString())
                : Stream.concat(
                                Stream.of("mariadb", "-h" + server.getHost(), "-P" + server.getPort(), test.name()),
                                Stream.of(server.getQuery().split("&")).map(setting -> "--" + setting))
                        .toList();
        Process client;
        try {
            client = new ProcessBuilder(command)
                    .redirectInput(script.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            Servers.unavailable("To run this test, install " + command.get(0));
            return;
        }
        String output = new String(client.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(client.waitFor()).as(output).isZero();
    }
}
