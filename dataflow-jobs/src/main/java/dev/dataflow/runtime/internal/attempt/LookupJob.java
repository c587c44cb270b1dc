package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.Watermark;
import dev.dataflow.runtime.internal.service.JobLineage;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** The {@link JobContext} with which a job's dataflow is built only to find its tables. Nothing that is done to it is stored. */
record LookupJob(StoredJob stored, WorkerContext context, AttemptSecrets secrets) implements JobContext {
    @Override
    public long id() {
        return Objects.requireNonNullElse(stored.job().undoOf(), stored.id());
    }

    @Override
    public Logger log() {
        return NOPLogger.NOP_LOGGER;
    }

    @Override
    public ZonedDateTime slot() {
        return stored.slot().atZone(stored.zone());
    }

    @Override
    public Optional<ZoneId> zone() {
        return Optional.of(stored.zone()).filter(any -> new JobLineage(context.database(), stored).hasGivenZone());
    }

    @Override
    public Optional<ZonedDateTime> previousSlot() {
        return Optional.ofNullable(stored.origin().previousSlot()).map(slot -> slot.atZone(stored.zone()));
    }

    @Override
    public DataSource dataSource() {
        return context.database().dataSource();
    }

    @Override
    public Watermark watermark() {
        return new JobWatermark(context.database(), stored, (topic, text) -> {});
    }

    @Override
    public String reveal(Secret secret) {
        return secrets.reveal(secret);
    }

    @Override
    public void conceal(String value, String shownAs) {
        secrets.conceal(value, shownAs);
    }

    @Override
    public <B> Optional<B> bean(Class<B> type) {
        return Optional.ofNullable(type.cast(context.beans().apply(type)));
    }
}
