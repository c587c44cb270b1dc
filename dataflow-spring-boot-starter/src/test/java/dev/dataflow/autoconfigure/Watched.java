package dev.dataflow.autoconfigure;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.RejectedItemException;
import dev.dataflow.alert.Alert;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;

/** An application with alerts and meters, and a type that reads four numbers and ends as its option says. */
final class Watched implements DataflowType<Watched.Options> {
    final List<Alert> alerts = new CopyOnWriteArrayList<>();
    final List<String> contexts = new CopyOnWriteArrayList<>();

    record Options(String end) {}

    static ApplicationContextRunner on(TestDatabase database) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DataflowAutoConfiguration.class,
                        DataflowAlertAutoConfiguration.class,
                        DataflowActuatorAutoConfiguration.class))
                .withBean(HikariDataSource.class, () -> {
                    HikariDataSource pool = new HikariDataSource();
                    pool.setJdbcUrl(database.url());
                    pool.setMinimumIdle(1);
                    return pool;
                })
                .withBean(Watched.class);
    }

    static JobRequest ending(String end) {
        return JobRequest.of("watched", "{\"end\": \"%s\"}".formatted(end));
    }

    static ScheduleRequest dueSince(Duration ago, String end) {
        return ScheduleRequest.of("watched", "24h")
                .withOptions(ending(end).options())
                .withFirstRun(Instant.now().minus(ago));
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(List.of(1, 2, 3, 4))
                .step(n -> {
                    contexts.add(MDC.get("dataflow.job.id") + " " + MDC.get("dataflow.job.type"));
                    if (options.end().equals("failed") || (options.end().equals("rejected") && n == 2)) {
                        throw new RejectedItemException("'Ada' is not a number.");
                    }
                    return n;
                })
                .scale(2)
                .writer(n -> {})
                .build();
    }

    @EventListener
    void on(Alert alert) {
        alerts.add(alert);
    }
}
