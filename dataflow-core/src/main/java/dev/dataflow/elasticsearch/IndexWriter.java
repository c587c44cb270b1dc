package dev.dataflow.elasticsearch;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.TransientException;
import dev.dataflow.elasticsearch.internal.Documents;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes a dataflow's items as partial updates. */
final class IndexWriter<T> implements BatchWriter<T> {
    private static final int RETRIES = 3;
    private static final long FIRST_WAIT_MILLIS = 250;

    private final Elasticsearch server;
    private final Function<? super T, String> index;
    private final Documents documents;

    IndexWriter(Elasticsearch server, Function<? super T, String> index, String idField) {
        this.server = server;
        this.index = index;
        this.documents = new Documents(idField);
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
        for (Refusal refusal : send(operations)) {
            batch.reject(places[refusal.position()], refusal.reason());
        }
    }

    private List<Refusal> send(List<Operation> operations) throws InterruptedException {
        for (int retried = 0; ; retried++) {
            try {
                List<Refusal> refusals = server.send(operations);
                refusals.stream().filter(Refusal::passing).findFirst().ifPresent(busy -> {
                    throw new TransientException("%s stays too busy: %s.".formatted(server, busy.reason()));
                });
                return refusals;
            } catch (TransientException e) {
                if (retried == RETRIES) {
                    throw e;
                }
                Thread.sleep(FIRST_WAIT_MILLIS << retried);
            }
        }
    }

    @Override
    public Guarantee guarantee(RunContext context) {
        return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public String name() {
        return "elasticsearch";
    }
}
