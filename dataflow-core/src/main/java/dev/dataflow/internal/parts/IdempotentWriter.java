package dev.dataflow.internal.parts;

import dev.dataflow.ForwardingWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import org.jspecify.annotations.Nullable;

/** Declares that an inner writer can take an item twice with no harm. */
public final class IdempotentWriter<T> extends ForwardingWriter<T> implements BulkLoad.Provider<T> {
    private final Writer<T> inner;

    public IdempotentWriter(Writer<T> inner) {
        super(inner);
        this.inner = inner;
    }

    @Override
    public WriterTraits<T> traits() throws Exception {
        WriterTraits<T> traits = super.traits();
        return traits.withTargets(traits.targets().stream()
                .map(target -> target.guarantee() == Guarantee.NEVER_RERUN
                        ? new WriterTraits.Target(Guarantee.AT_LEAST_ONCE, target.dataSource())
                        : target)
                .toList());
    }

    @Override
    public @Nullable BulkLoad<T, ?> bulkLoad(RowPacker packer) {
        return BulkLoad.of(inner, packer);
    }
}
