package dev.dataflow;

import dev.dataflow.internal.StandaloneJob;
import java.time.Duration;
import java.time.Instant;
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

    /** The zone that the user gave the job or its schedule. Without one, {@link #slot} is in the JVM's zone. */
    default Optional<ZoneId> zone() {
        return Optional.empty();
    }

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

    /**
     * Reports something that the job passed over or assumed. The notice is stored with the job and shown with its result.
     * A later one on the same topic, also of a later attempt, takes its place. A part calls {@link RunContext#notice}.
     */
    default void notice(String topic, String text) {
        log().info("{}", text);
    }

    /** Leaves a value for the later jobs of this job's schedule, if this one completes and is neither partial nor dry. */
    default void remember(String key, String value) {}

    /** What an earlier job of this job's schedule last left under the key; empty for a job with no schedule. */
    default Optional<String> recall(String key) {
        return Optional.empty();
    }

    /**
     * Reports that the job is about to begin a {@link ChangeSet}, so that whoever ends or deletes the job looks for it.
     *
     * @param history how long the set keeps old values once it is applied
     */
    default void beginsChangeSet(Duration history) {}

    /** Reports that this job has made the changes of a held one obsolete. It may be reported more than once. */
    default void supersedes(long jobId, Instant slot) {}

    /** The value of a secret. It is kept out of the job's stored log, error and rejections. */
    String reveal(Secret secret);

    /** Keeps a value that the dataflow got elsewhere out of the same places, where the given text stands in for it. */
    default void conceal(String value, String shownAs) {}

    /** The application's one or primary bean of this type, such as its {@code jakarta.validation.Validator}. */
    default <B> Optional<B> bean(Class<B> type) {
        return Optional.empty();
    }

    /** The context of a run outside the job store, for a plain {@code main} or a test. */
    static JobContext standalone() {
        return new StandaloneJob(ZonedDateTime.now(ZoneId.systemDefault()), Optional.empty());
    }

    /** As {@link #standalone()}, with the given slot and its zone. */
    static JobContext standalone(ZonedDateTime slot) {
        return new StandaloneJob(slot, Optional.of(slot.getZone()));
    }
}
