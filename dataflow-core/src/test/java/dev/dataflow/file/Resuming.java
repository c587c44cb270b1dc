package dev.dataflow.file;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.testing.RecordingJournal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A run that fails after some rows, and is then resumed. */
public final class Resuming implements Writer<Row> {
    public final List<Row> written = new ArrayList<>();
    private final RecordingJournal journal = new RecordingJournal();
    private int limit;

    /** The result of the second attempt. */
    public Result after(int rows, Supplier<Reader<Row>> reader) {
        limit = rows;
        assertThatThrownBy(() -> run(reader.get())).hasMessageContaining("target is gone");
        limit = Integer.MAX_VALUE;
        return run(reader.get());
    }

    private Result run(Reader<Row> reader) {
        return DataflowBuilder.from(reader)
                .writer(this)
                .batchSize(1)
                .build()
                .run(RunOptions.defaults().withJournal(journal));
    }

    @Override
    public WriterTraits<Row> traits() throws Exception {
        return Writer.super.traits().withGuarantee(Guarantee.AT_LEAST_ONCE);
    }

    @Override
    public void write(Row row) {
        if (written.size() == limit) {
            throw new DataflowException("The target is gone.");
        }
        written.add(row);
    }
}
