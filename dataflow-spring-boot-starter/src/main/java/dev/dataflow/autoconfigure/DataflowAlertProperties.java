package dev.dataflow.autoconfigure;

import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Alerts.
 *
 * @param overdueAfter how long a slot may go without a job before its schedule is overdue
 * @param checkInterval how often a running application looks for overdue schedules
 */
@ConfigurationProperties("dataflow.alerts")
record DataflowAlertProperties(
        @DefaultValue("15m") Duration overdueAfter,
        @DefaultValue("1m") Duration checkInterval,
        @DefaultValue Hook webhook) {

    /**
     * @param url where alerts are posted; by default nowhere
     * @param headers headers sent with each call, such as Authorization
     * @param timeout how long one call may take, and how long a shutdown waits for alerts that are left
     * @param includeErrors whether a job's error is sent, although it may quote a row
     */
    record Hook(
            @DefaultValue("") String url,
            @DefaultValue Map<String, String> headers,
            @DefaultValue("10s") Duration timeout,
            @DefaultValue("false") boolean includeErrors) {

        @Override
        public String toString() {
            return "Hook[***]";
        }
    }
}
