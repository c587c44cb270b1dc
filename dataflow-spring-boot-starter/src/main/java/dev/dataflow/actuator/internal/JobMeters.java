package dev.dataflow.actuator.internal;

import dev.dataflow.Counts;
import dev.dataflow.DataflowException;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.AttemptWatcher;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Observes each attempt as {@code dataflow.job}, and counts its rows as they are committed. */
public final class JobMeters implements AttemptWatcher {
    private final MeterRegistry meters;
    private final ObservationRegistry observations;

    /** @param observations null if the application has none, and then attempts are only timed */
    public JobMeters(MeterRegistry meters, @Nullable ObservationRegistry observations) {
        this.meters = meters;
        this.observations = observations == null ? timing(meters) : observations;
    }

    @SuppressWarnings("deprecation") // The builder that replaces the constructor is missing before Spring Boot 4.2.
    private static ObservationRegistry timing(MeterRegistry meters) {
        ObservationRegistry own = ObservationRegistry.create();
        own.observationConfig().observationHandler(new DefaultMeterObservationHandler(meters));
        return own;
    }

    @Override
    public Watch begin(Job job) {
        return job.dryRun() ? NONE.begin(job) : new Observed(job);
    }

    private final class Observed implements Watch {
        private final String type;
        private final Observation observation;
        private final Observation.Scope scope;
        private volatile Counts before;
        private volatile RowCounts rowsBefore;

        Observed(Job job) {
            type = job.type();
            before = job.counts();
            rowsBefore = Objects.requireNonNullElse(job.rows(), new RowCounts(0, 0, 0, 0));
            observation = Observation.createNotStarted("dataflow.job", observations)
                    .contextualName("job " + type)
                    .lowCardinalityKeyValue("type", type)
                    .highCardinalityKeyValue("dataflow.job.id", Long.toString(job.id()))
                    .start();
            scope = observation.openScope();
        }

        @Override
        public void committed(Counts counts) {
            Counts last = before;
            before = counts;
            count("read", counts.read() - last.read());
            count("written", counts.written() - last.written());
            count("filtered", counts.filtered() - last.filtered());
            count("rejected", counts.rejected() - last.rejected());
        }

        @Override
        public void committedRows(RowCounts rows) {
            RowCounts last = rowsBefore;
            rowsBefore = rows;
            count("inserted", rows.inserted() - last.inserted());
            count("updated", rows.updated() - last.updated());
            count("unchanged", rows.unchanged() - last.unchanged());
            count("removed", rows.removed() - last.removed());
        }

        private void count(String outcome, long rows) {
            meters.counter("dataflow.rows", "type", type, "outcome", outcome).increment((double) Math.max(0, rows));
        }

        @Override
        public void end(Outcome outcome, @Nullable String error) {
            scope.close();
            if (error != null) {
                // Not the error itself: it may quote a row, and traces are read more widely than jobs.
                observation.error(new DataflowException("The attempt failed. See job:show."));
            }
            observation
                    .lowCardinalityKeyValue("outcome", outcome.name().toLowerCase(Locale.ROOT))
                    .stop();
        }
    }
}
