package dev.dataflow.file.internal;

import dev.dataflow.Batch;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.WriteOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Readies rows for an encoder: gives text the types that the options spell, and pads sparse rows. For one thread at a time. */
final class RowShaper {
    private final @Nullable List<String> stated;
    private final @Nullable ColumnRetyper retyper;
    private @Nullable SparseRowFiller gaps;

    RowShaper(WriteOptions options, RunContext context) {
        this.stated = options.headers();
        this.retyper = ColumnRetyper.of(options, context);
    }

    /** @param batch the row's own; the first that has a sparse row settles the columns */
    Row apply(Row given, Batch<?> batch) {
        Row row = retyper == null ? given : retyper.apply(given);
        if (!row.header().isSparse()) {
            return row;
        }
        if (gaps == null) {
            gaps = new SparseRowFiller(
                    stated != null ? stated : SparseRowFiller.columnsOf(row.header(), batch.items()));
        }
        return gaps.fill(row);
    }
}
