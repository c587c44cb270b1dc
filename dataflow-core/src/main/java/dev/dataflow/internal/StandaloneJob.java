package dev.dataflow.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.Watermark;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The context of a run that has no job store. */
public record StandaloneJob(ZonedDateTime slot, Optional<ZoneId> zone) implements JobContext {

    @Override
    public long id() {
        return 0;
    }

    @Override
    public Logger log() {
        return LoggerFactory.getLogger("dataflow");
    }

    @Override
    public Optional<ZonedDateTime> previousSlot() {
        return Optional.empty();
    }

    @Override
    public DataSource dataSource() {
        throw new DataflowException("This run has no job store, and so no data source. Pass the dataflow its own.");
    }

    @Override
    public Watermark watermark() {
        return new Watermark() {
            @Override
            public Optional<String> get() {
                return Optional.empty();
            }

            @Override
            public void set(String value) {
                // No later run could ask for it.
            }
        };
    }

    @Override
    public String reveal(Secret secret) {
        throw new DataflowException("The secret '%s' can be read only in a stored job, or in a test that gives it."
                .formatted(secret.name()));
    }
}
