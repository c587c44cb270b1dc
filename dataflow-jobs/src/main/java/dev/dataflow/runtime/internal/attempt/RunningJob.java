package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Secret;
import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.internal.service.JobLineage;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The {@link JobContext} that a dataflow type is given during one attempt of a stored job. */
record RunningJob(
        Attempt attempt,
        JobLineage lineage,
        @Override Logger log,
        @Override DataSource dataSource,
        @Override JobWatermark watermark,
        ScheduleMemory memory,
        Function<Class<?>, @Nullable Object> beans,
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
        return Optional.ofNullable(type.cast(beans.apply(type)));
    }
}
