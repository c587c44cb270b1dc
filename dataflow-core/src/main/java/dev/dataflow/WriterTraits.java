package dev.dataflow;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What a writer is and can promise. Start from {@code Writer.super.traits()}, or in a wrapper from the inner writer's.
 *
 * @param name how the writer is called in rejections and reports; null numbers it
 * @param columns the target's columns, if it has fixed ones; they help a reader to find its header
 * @param targets one for each write that an item may cause: as a rule one, and none for a writer that keeps nothing
 * @param batchSize the most items that a batch should hold; 0 lets the engine fit batches to the time that they take
 * @param inBackground whether batches may be written on another thread, one at a time, while the next is read
 * @param dryRun takes this writer's place in a dry run, rejects what this one would, and changes and locks nothing; null takes every item
 * @param upsertKeys for a writer that only upserts by key, gives the keys of an item's rows; those of different tables must differ. A sync whose writers all have keys tries again what {@link Batch.Cause#MISSING_PARENT lacked its parent}.
 * @param <T> the type of the items
 */
public record WriterTraits<T>(
        @Nullable String name,
        List<String> columns,
        List<Target> targets,
        int batchSize,
        boolean inBackground,
        @Nullable Writer<T> dryRun,
        @Nullable Step<T, List<String>> upsertKeys) {
    /**
     * A place that is written to.
     *
     * @param guarantee what holds after a crash, unless the data source is the job store's: then it is exactly once, if it is not all or nothing
     * @param dataSource see {@link #inTransactionOf}
     * @param changeSets for a table whose rows are gathered first, and applied when the run ends
     */
    public record Target(Guarantee guarantee, @Nullable DataSource dataSource, ChangeSet.@Nullable Finder changeSets) {
        public Target(Guarantee guarantee, @Nullable DataSource dataSource) {
            this(guarantee, dataSource, null);
        }
    }

    public WriterTraits {
        columns = List.copyOf(columns);
        targets = List.copyOf(targets);
    }

    static <T> WriterTraits<T> defaults() {
        return new WriterTraits<>(
                null, List.of(), List.of(new Target(Guarantee.NEVER_RERUN, null)), 0, false, null, null);
    }

    public WriterTraits<T> withName(@Nullable String other) {
        return new WriterTraits<>(other, columns, targets, batchSize, inBackground, dryRun, upsertKeys);
    }

    public WriterTraits<T> withColumns(List<String> names) {
        return new WriterTraits<>(name, names, targets, batchSize, inBackground, dryRun, upsertKeys);
    }

    public WriterTraits<T> withTargets(List<Target> others) {
        return new WriterTraits<>(name, columns, others, batchSize, inBackground, dryRun, upsertKeys);
    }

    /** What holds after a crash; by default {@link Guarantee#NEVER_RERUN}. */
    public WriterTraits<T> withGuarantee(Guarantee guarantee) {
        return withTargets(targets.stream()
                .map(it -> new Target(guarantee, it.dataSource, it.changeSets))
                .toList());
    }

    /**
     * Declares that the writer changes nothing but through {@link Batch#connection} on this data source. An item that goes to
     * several such writers is then written whole or not at all: if one refuses it, the batch is rolled back and given again without it.
     */
    public WriterTraits<T> inTransactionOf(@Nullable DataSource dataSource) {
        return withTargets(targets.stream()
                .map(it -> new Target(it.guarantee, dataSource, it.changeSets))
                .toList());
    }

    public WriterTraits<T> withBatchSize(int items) {
        return new WriterTraits<>(name, columns, targets, items, inBackground, dryRun, upsertKeys);
    }

    public WriterTraits<T> withBackgroundWrites() {
        return new WriterTraits<>(name, columns, targets, batchSize, true, dryRun, upsertKeys);
    }

    public WriterTraits<T> withDryRun(Writer<T> standIn) {
        return new WriterTraits<>(name, columns, targets, batchSize, inBackground, standIn, upsertKeys);
    }

    public WriterTraits<T> withUpsertKeys(@Nullable Step<T, List<String>> keys) {
        return new WriterTraits<>(name, columns, targets, batchSize, inBackground, dryRun, keys);
    }
}
