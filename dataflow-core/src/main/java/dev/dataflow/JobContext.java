package dev.dataflow;

import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.Logger;

/** What a dataflow may know about the job that it runs in. */
public interface JobContext {

    /** The job's id; 0 outside the job store. */
    long id();

    /** A logger whose lines are stored with the job and also go to the application's logging. */
    Logger log();

    /** The time that this job stands for, in its schedule's zone: its slot, or for any other job its creation. */
    ZonedDateTime slot();

    /** The slot before {@link #slot}, for a job that has a schedule. */
    Optional<ZonedDateTime> previousSlot();

    /** The data source that holds the job tables. Rows written to it commit together with the checkpoint. */
    DataSource dataSource();

    /** How far earlier jobs got, for incremental syncs. */
    Watermark watermark();

    /** The share of the source that this job reads, if it is one of the {@link DataflowType#partitions partitions}. */
    default Optional<Partition> partition() {
        return Optional.empty();
    }

    /** The value of a secret. It is kept out of the job's stored log, error and rejections. */
    String reveal(Secret secret);

    /** Keeps a value that the dataflow got elsewhere out of the same places, where the given text stands in for it. */
    default void conceal(String value, String shownAs) {}

    /** The context of a run outside the job store, for a plain {@code main} or a test. */
    static JobContext standalone() {
        return standalone(ZonedDateTime.now(ZoneId.systemDefault()));
    }

    /** As {@link #standalone()}, with the given slot. */
    static JobContext standalone(ZonedDateTime slot) {
        return new StandaloneJob(slot);
    }
}
