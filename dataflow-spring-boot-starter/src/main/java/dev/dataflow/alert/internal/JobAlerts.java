package dev.dataflow.alert.internal;

import dev.dataflow.alert.Alert;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import java.util.function.Consumer;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Raises one alert for a job that ended badly. A dry run raises none, since its author is watching. */
public record JobAlerts(Consumer<Alert> alerts) {

    // First, because a listener that throws keeps an event from those after it.
    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void failed(JobEvent.Failed event) {
        if (!event.job().dryRun()) {
            alerts.accept(new Alert.JobFailed(event.job()));
        }
    }

    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void rejected(JobEvent.Rejected event) {
        if (!event.job().dryRun() && event.job().status() != Job.Status.FAILED) {
            alerts.accept(new Alert.RowsRejected(event.job()));
        }
    }

    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void held(JobEvent.Held event) {
        alerts.accept(new Alert.JobHeld(event.job()));
    }
}
