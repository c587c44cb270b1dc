package dev.dataflow.test.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.Watermark;
import java.security.SecureRandom;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The context of one job in a test, which stays the same for all its attempts. */
public final class SimulatedJob implements JobContext {
    /**
     * Parts tell their own job's leftovers from another's by the id. A database may outlive the test's process, and a sync would then take an
     * earlier test's change set for its own, and apply nothing.
     */
    private static final AtomicLong IDS = new AtomicLong(new SecureRandom().nextInt(1_000_000_000));

    private final long id = IDS.incrementAndGet();
    private final CrashingJournal journal;
    private final JobContext times;
    private final @Nullable ZonedDateTime previousSlot;
    private final Map<String, String> secrets;
    private final Map<Class<?>, Object> beans;
    private final @Nullable String watermarkFound;
    private volatile @Nullable String watermarkLeft;

    /** @param times gives the slot and the zone */
    public SimulatedJob(
            CrashingJournal journal,
            JobContext times,
            @Nullable ZonedDateTime previousSlot,
            Map<String, String> secrets,
            Map<Class<?>, Object> beans,
            @Nullable String watermark) {
        this.beans = beans;
        this.journal = journal;
        this.times = times;
        this.previousSlot = previousSlot;
        this.secrets = secrets;
        this.watermarkFound = watermark;
        this.watermarkLeft = watermark;
    }

    public CrashingJournal journal() {
        return journal;
    }

    public Optional<String> watermarkLeft() {
        return Optional.ofNullable(watermarkLeft);
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public Logger log() {
        return times.log();
    }

    @Override
    public ZonedDateTime slot() {
        return times.slot();
    }

    @Override
    public Optional<ZoneId> zone() {
        return times.zone();
    }

    @Override
    public Optional<ZonedDateTime> previousSlot() {
        return Optional.ofNullable(previousSlot);
    }

    @Override
    public DataSource dataSource() {
        return journal.dataSource();
    }

    @Override
    public Watermark watermark() {
        return new Watermark() {
            @Override
            public Optional<String> get() {
                return Optional.ofNullable(watermarkFound);
            }

            @Override
            public void set(String value) {
                watermarkLeft = value;
            }
        };
    }

    @Override
    public String reveal(Secret secret) {
        String value = secrets.get(secret.name());
        if (value == null) {
            throw new DataflowException(
                    "This test job has no secret '%s'. Give it one with withSecret.".formatted(secret.name()));
        }
        return value;
    }

    @Override
    public <B> Optional<B> bean(Class<B> type) {
        return Optional.ofNullable(type.cast(beans.get(type)));
    }
}
