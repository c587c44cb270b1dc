package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class OptionsTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(DataSourceAutoConfiguration.class, DataflowAutoConfiguration.class))
            .withPropertyValues("dataflow.secrets.shop-key=k")
            .withBean("sync", Sync.class);

    static class Sync implements DataflowType<Sync.Options> {
        record Login(List<Secret> keys) {}

        record Options(Login login) {}

        @Override
        public Dataflow build(Options options, JobContext job) {
            return DataflowBuilder.from(options.login().keys())
                    .writer(job::reveal)
                    .build();
        }
    }

    @Test
    void aPasswordTypedInPlaceOfASecretsNameIsNeitherStoredNorRepeated() {
        String typed = "{\"login\":{\"keys\":[\"shop-key\",\"hunter2\"]}}";
        String named = "{\"login\":{\"keys\":[\"shop-key\"]}}";
        application.run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            Schedules schedules = context.getBean(Schedules.class);
            for (ThrowingCallable adding : List.<ThrowingCallable>of(
                    () -> jobs.add(JobRequest.of("sync", typed)),
                    () -> jobs.execute(JobRequest.of("sync", typed)),
                    () -> schedules.add(ScheduleRequest.of("sync", "daily").withOptions(typed)))) {
                assertThatThrownBy(adding)
                        .isInstanceOf(UsageException.class)
                        .hasMessageContainingAll("'login.keys'", "dataflow.secrets.NAME")
                        .hasMessageNotContaining("hunter2");
            }

            assertThat(jobs.list(JobQuery.newest())).isEmpty();
            assertThat(schedules.list()).isEmpty();
            assertThat(jobs.execute(JobRequest.of("sync", named)))
                    .extracting(Job::status, Job::options)
                    .containsExactly(Job.Status.COMPLETED, named);
        });
    }
}
