package dev.dataflow.elasticsearch.internal;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.TransientException;
import dev.dataflow.WriterTraits;
import dev.dataflow.elasticsearch.Elasticsearch;
import dev.dataflow.elasticsearch.Operation;
import dev.dataflow.elasticsearch.Refusal;
import dev.dataflow.http.internal.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes a dataflow's items as partial updates. */
public final class IndexWriter<T> implements BatchWriter<T> {
    private static final Duration FIRST_WAIT = Duration.ofMillis(500);

    private final Elasticsearch server;
    private final Function<? super T, String> index;
    private final Documents documents;
    private BulkSender.Patience patience = BulkSender.Patience.BRIEF;

    public IndexWriter(Elasticsearch server, Function<? super T, String> index, String idField) {
        this.server = server;
        this.index = index;
        this.documents = new Documents(idField);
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
                Documents.Document document = documents.of(item);
                places[operations.size()] = i;
                operations.add(
                        new Operation(Operation.Kind.UPDATE, index.apply(item), document.id(), document.fields()));
            } catch (RuntimeException e) {
                batch.rejectOrThrow(i, e);
            }
        }
        for (Refusal refusal : server.bulk(patience).send(operations)) {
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
