package dev.dataflow.spring.batch;

import dev.dataflow.Reader;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.spring.Transactions;
import dev.dataflow.spring.batch.internal.ItemProcessorAdapter;
import dev.dataflow.spring.batch.internal.ItemReaderAdapter;
import dev.dataflow.spring.batch.internal.ItemWriterAdapter;
import java.util.List;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Adapters for Spring Batch's parts; they need {@code org.springframework.batch:spring-batch-infrastructure} 6, and so
 * Spring Boot 4. A part that is an {@code ItemStream} is opened, updated and closed. Such parts hold state, so make a
 * new one for each dataflow.
 */
public final class SpringBatch {

    private SpringBatch() {}

    /**
     * A reader that resumes from the {@code ExecutionContext}, if it saves one. A line that a flat file reader cannot
     * map is a rejection; any other exception fails the run.
     *
     * @throws dev.dataflow.DataflowException for a reader of AMQP or JMS, which would lose messages
     */
    public static <T> Reader<T> reader(ItemReader<? extends T> reader) {
        return new ItemReaderAdapter<>(reader);
    }

    /** A step for {@link dev.dataflow.DataflowBuilder#expand}: a null result filters the item. */
    public static <T, R> Step<T, List<R>> processor(ItemProcessor<? super T, ? extends R> processor) {
        return new ItemProcessorAdapter<>(processor);
    }

    /** A writer that is given each batch as a chunk. An exception fails the run. */
    public static <T> Writer<T> writer(ItemWriter<? super T> writer) {
        return new ItemWriterAdapter<T>(writer, batch -> writer.write(new Chunk<T>(batch.items())));
    }

    /** A writer that writes only to the manager's database: see {@link Transactions#writer}. */
    public static <T> Writer<T> transactionalWriter(PlatformTransactionManager manager, ItemWriter<? super T> writer) {
        return new ItemWriterAdapter<T>(
                writer, Transactions.writer(manager, items -> writer.write(new Chunk<T>(items))));
    }
}
