package dev.dataflow.guest;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.autoconfigure.DataflowAutoConfiguration;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schema;
import dev.dataflow.shipper.autoconfigure.DataflowShipperAutoConfiguration;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.io.IOException;
import java.util.List;
import liquibase.integration.spring.SpringLiquibase;
import liquibase.util.LiquibaseUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.liquibase.autoconfigure.LiquibaseAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Applications that migrate their own schema. The build runs this on Liquibase 4, and again on 5. */
class OwnMigrationsTest {
    private static final String OWN_SCRIPTS = "spring.flyway.locations=classpath:dev/dataflow/guest/flyway";

    @Test
    void theLiquibaseIsTheOneThatTheBuildMeansToTest() {
        assertThat(LiquibaseUtil.getBuildVersion()).startsWith(System.getProperty("expected.liquibase", "4") + ".");
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void anApplicationsLiquibaseKeepsItsOwnHistory(Kind kind) throws IOException {
        try (TestDatabase database = TestDatabase.create(kind)) {
            ApplicationContextRunner application = application(database, LiquibaseAutoConfiguration.class)
                    .withPropertyValues(
                            "spring.liquibase.change-log=classpath:dev/dataflow/guest/changelog.sql",
                            "spring.liquibase.analytics-enabled=false");

            // The second start has the application's Liquibase run after ours.
            for (int start = 0; start < 2; start++) {
                application.run(context -> {
                    assertThat(context).hasSingleBean(SpringLiquibase.class);
                    assertImports(context, database);
                });
            }

            assertThat(database.query("SELECT author, id FROM DATABASECHANGELOG"))
                    .containsExactly(List.of("shop", "product"));
            assertThat(database.query("SELECT DISTINCT author FROM dataflow_changelog"))
                    .containsExactly(List.of("dataflow"));
        }
    }

    /** Flyway refuses a schema that has tables but no history, so ours must come second. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "SQLITE"})
    void anApplicationsFlywayFindsTheSchemaEmpty(Kind kind) throws IOException {
        try (TestDatabase database = TestDatabase.create(kind)) {
            application(database, FlywayAutoConfiguration.class)
                    .withPropertyValues(OWN_SCRIPTS)
                    .run(context -> assertImports(context, database));

            assertThat(flywayVersions(database)).containsExactly("100");
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void flywayMayCreateTheJobTablesFromTheScriptsInTheJar(Kind kind) throws IOException {
        try (TestDatabase database = TestDatabase.create(kind)) {
            application(database, FlywayAutoConfiguration.class)
                    .withPropertyValues(
                            OWN_SCRIPTS + ",classpath:dev/dataflow/schema/{vendor}",
                            "dataflow.schema.mode=validate",
                            "dataflow.shipper.queue=jdbc")
                    .run(context -> assertImports(context, database));

            assertThat(flywayVersions(database)).startsWith("1", "2").endsWith("100");
        }
    }

    private static ApplicationContextRunner application(TestDatabase database, Class<?> migrations) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class,
                        migrations,
                        DataflowAutoConfiguration.class,
                        DataflowShipperAutoConfiguration.class))
                .withBean(HikariDataSource.class, () -> {
                    HikariDataSource pool = new HikariDataSource();
                    pool.setJdbcUrl(database.url());
                    return pool;
                })
                .withBean(Prices.class);
    }

    private static void assertImports(ApplicationContext context, TestDatabase database) {
        assertThat(context.getBean(Jobs.class).execute(Prices.TEA).error()).isNull();
        assertThat(database.query("SELECT sku, unit_price FROM product")).containsExactly(List.of("tea", "7"));
        assertThat(context.getBean(Schema.class).dumpUpdate()).isEmpty();
    }

    private static List<String> flywayVersions(TestDatabase database) {
        String query =
                "SELECT \"version\" FROM \"flyway_schema_history\" WHERE \"type\" = 'SQL' ORDER BY \"installed_rank\"";
        return database.query(database.kind() == Kind.MARIADB ? query.replace('"', '`') : query).stream()
                .map(row -> row.get(0))
                .toList();
    }
}
