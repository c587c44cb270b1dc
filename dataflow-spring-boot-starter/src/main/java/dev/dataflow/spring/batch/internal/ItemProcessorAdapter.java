package dev.dataflow.spring.batch.internal;

import dev.dataflow.RunContext;
import dev.dataflow.Step;
import java.util.List;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemStream;

/** An {@link ItemProcessor} as a step that gives one item or none. */
public record ItemProcessorAdapter<T, R>(ItemProcessor<? super T, ? extends R> processor) implements Step<T, List<R>> {

    @Override
    public List<R> apply(T item) throws Exception {
        R result = processor.process(item);
        return result == null ? List.of() : List.of(result);
    }

    @Override
    public void open(RunContext context) throws Exception {
        new DelegateChain(processor).initialize();
        if (processor instanceof ItemStream stream) {
            stream.open(new ExecutionContext());
        }
    }

    @Override
    public void close() {
        if (processor instanceof ItemStream stream) {
            stream.close();
        }
    }

    /** A checkpoint holds the reader's state only, so a processor with its own cannot go on in the middle. */
    @Override
    public boolean keepsState() {
        return processor instanceof ItemStream;
    }
}
