package dev.dataflow.testing;

import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Secret;
import dev.dataflow.Watermark;
import java.time.ZonedDateTime;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** The context of a partition, outside the job store. */
public final class PartitionJob implements JobContext {
    private final JobContext plain;
    private final Partition partition;

    public PartitionJob(Partition partition) {
        this(partition, JobContext.standalone().slot());
    }

    public PartitionJob(Partition partition, ZonedDateTime slot) {
        this.plain = JobContext.standalone(slot);
        this.partition = partition;
    }

    @Override
    public Optional<Partition> partition() {
        return Optional.of(partition);
    }

    @Override
    public long id() {
        return plain.id();
    }

    @Override
    public Logger log() {
        return NOPLogger.NOP_LOGGER;
    }

    @Override
    public ZonedDateTime slot() {
        return plain.slot();
    }

    @Override
    public Optional<ZonedDateTime> previousSlot() {
        return plain.previousSlot();
    }

    @Override
    public DataSource dataSource() {
        return plain.dataSource();
    }

    @Override
    public Watermark watermark() {
        return plain.watermark();
    }

    @Override
    public String reveal(Secret secret) {
        return plain.reveal(secret);
    }
}
