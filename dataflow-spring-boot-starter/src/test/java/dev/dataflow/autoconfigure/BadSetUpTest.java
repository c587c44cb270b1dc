package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.autoconfigure.GoodGuestTest.Greet;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class BadSetUpTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    DataflowAutoConfiguration.class,
                    DataflowDataSourceAutoConfiguration.class))
            .withBean("greet", Greet.class);

    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, DataflowAutoConfiguration.class})
    static class Shop {}

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aSchemaThatIsBehindIsReportedWithoutAStackTrace(CapturedOutput output) {
        SpringApplicationBuilder shop = new SpringApplicationBuilder(Shop.class).web(WebApplicationType.NONE);

        assertThatThrownBy(() -> shop.run("--dataflow.schema.mode=validate")).hasMessageContaining("out of date");

        assertThat(output)
                .containsSubsequence("APPLICATION FAILED TO START", "out of date", "Action:", "dump-schema --update")
                .doesNotContain("\tat ");
    }

    @Test
    void twoTypesOfOneName() {
        assertReport(application.withBean("again", Greet.class), "named 'greet'", "Change name()");
    }

    @Test
    void severalDataSources() {
        assertReport(
                application
                        .withBean("shop", TestDatabase.class, () -> TestDatabase.create(Kind.H2))
                        .withBean("etl", TestDatabase.class, () -> TestDatabase.create(Kind.H2)),
                "No DataSource bean is primary",
                "Set dataflow.connection");
    }

    @Test
    void aWrongDeclaredSchedule() {
        assertReport(
                application.withPropertyValues(
                        "dataflow.secrets.me=Ada",
                        "dataflow.schedules.greet.options={\"name\": \"me\"}",
                        "dataflow.schedules.greet.frequency=now and then"),
                "'dataflow.schedules.greet' is wrong",
                "15 minutes");
    }

    @Test
    void aDriverThatIsMissing() {
        assertReport(
                application
                        .withClassLoader(new FilteredClassLoader("org.postgresql"))
                        .withPropertyValues("spring.datasource.url=jdbc:postgresql:shop"),
                "driver",
                "org.postgresql:postgresql");
    }

    @Test
    void aCommandKeepsNothingInADatabaseThatEndsWithIt() {
        ApplicationContextRunner onH2 = application.withPropertyValues("dataflow.secrets.me=Ada");
        String options = "{\"name\": \"me\"}";

        onH2.withPropertyValues("dataflow.command=schedule:add")
                .run(context -> assertThatThrownBy(() -> context.getBean(Schedules.class)
                                .add(ScheduleRequest.of("greet", "1h").withOptions(options)))
                        .hasMessageContainingAll("in-memory", "spring.datasource.url"));
        onH2.withPropertyValues("dataflow.command=execute").run(context -> {
            context.getBean(Jobs.class).execute(JobRequest.of("greet", options));
            assertThat(context.getBean(Greet.class).greeted).containsExactly("Ada");
        });
    }

    private static void assertReport(ApplicationContextRunner application, String description, String action) {
        application.run(context -> {
            assertThat(context).hasFailed();
            FailureAnalysis analysis = new SetUpFailureAnalyzer().analyze(context.getStartupFailure());
            assertThat(analysis.getDescription()).contains(description);
            assertThat(analysis.getAction()).contains(action);
        });
    }
}
