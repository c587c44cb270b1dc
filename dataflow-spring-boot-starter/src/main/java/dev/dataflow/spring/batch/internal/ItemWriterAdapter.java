package dev.dataflow.spring.batch.internal;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.ForwardingWriter;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.jdbc.TransactionalWriter;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;

/** Takes an {@link ItemWriter} through its life, around the writer that hands it its chunks. */
public final class ItemWriterAdapter<T> extends ForwardingWriter<T> {
    private final ItemWriter<? super T> writer;
    private final BatchWriter<T> chunks;
    private final ExecutionContext state = new ExecutionContext();

    public ItemWriterAdapter(ItemWriter<? super T> writer, BatchWriter<T> chunks) {
        super(chunks);
        this.writer = writer;
        this.chunks = chunks;
    }

    /** Chunk writers are mostly written with a few hundred items in mind. */
    @Override
    public WriterTraits<T> traits() throws Exception {
        return super.traits().withBatchSize(1_000);
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        new DelegateChain(writer).initialize();
        if (!(writer instanceof ItemStream stream)) {
            return;
        }
        // Opened without its earlier state, a file writer would start its file anew and lose the rows so far.
        if (context.resumeFrom().isPresent() && !(chunks instanceof TransactionalWriter)) {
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
        super.writeAll(batch);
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
}
