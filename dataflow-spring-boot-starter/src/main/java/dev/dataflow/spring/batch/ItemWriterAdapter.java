package dev.dataflow.spring.batch;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import java.util.List;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;

/** An {@link ItemWriter} that is given each batch as a chunk. */
final class ItemWriterAdapter<T> implements BatchWriter<T> {
    private final ItemWriter<? super T> writer;
    private final ExecutionContext state = new ExecutionContext();

    ItemWriterAdapter(ItemWriter<? super T> writer) {
        this.writer = writer;
    }

    @Override
    public void prepare(RunContext context) {
        if (!(writer instanceof ItemStream stream)) {
            return;
        }
        // Opened without its earlier state, a file writer would start its file anew and lose the rows so far.
        if (context.resumeFrom().isPresent()) {
            throw new DataflowException("%s keeps a state of its own, so the job cannot go on in the middle."
                            .formatted(writer.getClass().getSimpleName())
                    + " Retry it from the start.");
        }
        try {
            stream.open(state);
        } catch (RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        List<? extends T> items = batch.items();
        writer.write(new Chunk<T>(items));
        if (writer instanceof ItemStream stream) {
            stream.update(state);
        }
    }

    @Override
    public void finish() {
        if (writer instanceof ItemStream stream) {
            stream.close();
        }
    }

    @Override
    public void abort() {
        finish();
    }

    /** Chunk writers are mostly written with a few hundred items in mind. */
    @Override
    public int batchSize() {
        return 1_000;
    }
}
