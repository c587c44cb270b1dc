package dev.dataflow.internal.parts;

import dev.dataflow.BatchWriter;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.Writers;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A writer that hands its items to inner writers, and is prepared, finished and aborted with them. */
public abstract class CompositeWriter<T> extends PreparedWriters implements BatchWriter<T> {

    CompositeWriter(List<? extends Writer<?>> inner) {
        super(inner);
    }

    /** The traits of inner writers together, for items of another type. */
    static <T> WriterTraits<T> combine(
            List<? extends WriterTraits<?>> inner, Writer<T> dryRun, @Nullable Step<T, List<String>> upsertKeys) {
        List<? extends WriterTraits<?>> writing =
                inner.stream().filter(it -> !it.targets().isEmpty()).toList();
        return new WriterTraits<>(
                inner.size() == 1 ? inner.get(0).name() : null,
                inner.stream().flatMap(it -> it.columns().stream()).distinct().toList(),
                inner.stream().flatMap(it -> it.targets().stream()).toList(),
                inner.stream().mapToInt(WriterTraits::batchSize).min().orElse(0),
                !writing.isEmpty() && writing.stream().allMatch(WriterTraits::inBackground),
                dryRun,
                upsertKeys);
    }

    /** The writer for a dry run. */
    public static <T> Writer<T> standInFor(WriterTraits<T> traits) {
        return Objects.requireNonNullElseGet(traits.dryRun(), Writers::discard);
    }
}
