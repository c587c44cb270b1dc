package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Secret;
import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.internal.service.JobLineage;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.slf4j.Logger;

/** The {@link JobContext} that a dataflow type is given during one attempt of a stored job. */
record RunningJob(
        Attempt attempt,
        JobLineage lineage,
        @Override Logger log,

        @Override JobWatermark watermark,
        ScheduleMemory memory,
        WorkerContext context,
        AtomicBoolean partitionAsked)
        implements JobContext {

    /** The sync that it belongs to, which is what keeps its watermark. */
    Watermarks.Key sync() {
        return lineage.root().watermarkKey();
    }

    @Override
    public long id() {
        return attempt.stored.id();
    }

    @Override
    public ZonedDateTime slot() {
        return attempt.stored.slot().atZone(attempt.stored.zone());
    }

    @Override
    public Optional<ZoneId> zone() {
        return lineage.hasGivenZone() ? Optional.of(attempt.stored.zone()) : Optional.empty();
    }

    @Override
    public Optional<ZonedDateTime> previousSlot() {
        return Optional.ofNullable(attempt.stored.origin().previousSlot())
                .map(slot -> slot.atZone(attempt.stored.zone()));
    }

    @Override
    public Optional<Partition> partition() {
        partitionAsked.set(true);
        return attempt.stored.partition();
    }

    @Override
    public void notice(String topic, String text) {
        attempt.notice(topic, text);
    }

    @Override
    public void remember(String key, String value) {
        memory.remember(key, value);
    }

    @Override
    public Optional<String> recall(String key) {
        return memory.recall(key);
    }

    @Override
    public String reveal(Secret secret) {
        return attempt.secrets.reveal(secret);
    }

    @Override
    public void conceal(String value, String shownAs) {
        attempt.secrets.conceal(value, shownAs);
    }

    @Override
    public <B> Optional<B> bean(Class<B> type) {
        return Optional.ofNullable(type.cast(context.beans().apply(type)));
    }

    @Override
    public DataSource dataSource() {
        return context.database().dataSource();
    }

    @Override
    public void beginsChangeSet(Duration history) {
        context.database().change(sql -> new AttemptStore(sql).noteChangeSet(id(), history));
        attempt.gathers = true;
    }

    @Override
    public void supersedes(long jobId, Instant slot) {
        context.database()
                .read(sql -> new JobStore(sql).find(jobId))
                .filter(older -> older.slot().equals(slot))
                .ifPresent(older -> new JobChangeSets(context, older)
                        .cancelHeld("Job %d has newer rows for the same table, so this job's were discarded."
                                .formatted(id())));
    }
}
