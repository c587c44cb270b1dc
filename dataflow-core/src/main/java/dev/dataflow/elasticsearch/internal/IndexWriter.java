package dev.dataflow.elasticsearch.internal;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.TransientException;
import dev.dataflow.WriterTraits;
import dev.dataflow.elasticsearch.DocumentMapper;
import dev.dataflow.elasticsearch.Operation;
import dev.dataflow.elasticsearch.Refusal;
import dev.dataflow.http.internal.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes a dataflow's items to a search index, as partial updates of their documents. */
public final class IndexWriter<T> implements BatchWriter<T> {
    private static final Duration FIRST_WAIT = Duration.ofMillis(500);

    private final BulkEndpoint server;
    private final int maxRequestBytes;
    private final Function<? super T, String> index;
    private final DocumentMapper documents;
    private BulkSender.Patience patience = BulkSender.Patience.BRIEF;

    public IndexWriter(BulkEndpoint server, int maxRequestBytes, Function<? super T, String> index, String idField) {
        this.server = server;
        this.maxRequestBytes = maxRequestBytes;
        this.index = index;
        this.documents = new DocumentMapper(idField);
    }

    @Override
    public void prepare(RunContext context) {
        patience = new BulkSender.Patience(FIRST_WAIT, true, wait -> Waits.pause(wait, context));
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        List<Operation> operations = new ArrayList<>(batch.size());
        int[] places = new int[batch.size()];
        for (int i = 0; i < batch.size(); i++) {
            T item = batch.items().get(i);
            try {
                DocumentMapper.Document document = documents.of(item);
                places[operations.size()] = i;
                operations.add(
                        new Operation(Operation.Kind.UPDATE, index.apply(item), document.id(), document.fields()));
            } catch (RuntimeException e) {
                batch.rejectOrThrow(i, e);
            }
        }
        for (Refusal refusal : new BulkSender(server, maxRequestBytes, patience).send(operations)) {
            if (refusal.retryable()) {
                throw new TransientException("%s stays too busy: %s.".formatted(server, refusal.reason()));
            }
            batch.reject(places[refusal.position()], refusal.reason());
        }
    }

    @Override
    public WriterTraits<T> traits() throws Exception {
        return BatchWriter.super.traits().withName("elasticsearch").withGuarantee(Guarantee.AT_LEAST_ONCE);
    }
}
