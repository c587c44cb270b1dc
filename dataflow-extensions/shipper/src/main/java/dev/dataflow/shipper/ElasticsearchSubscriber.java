package dev.dataflow.shipper;

import dev.dataflow.DataflowException;
import dev.dataflow.elasticsearch.Elasticsearch;
import dev.dataflow.elasticsearch.Operation;
import dev.dataflow.elasticsearch.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Keeps indexes of Elasticsearch or OpenSearch in step. A bean of this class takes the place of the built-in one. */
public final class ElasticsearchSubscriber implements Subscriber {
    /** The name of the default subscriber. */
    public static final String NAME = "elasticsearch";

    private static final int WORTH_TWO_REQUESTS = 1_000;

    private final String name;
    private final Elasticsearch server;
    private final Function<Change, String> index;

    /** Takes the index of each change. Compute it from the model and the id: a change has only some of the fields. Two threads may call it at once. */
    public ElasticsearchSubscriber(String name, Elasticsearch server, Function<Change, String> index) {
        this.name = name;
        this.server = server;
        this.index = index;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void deliver(Parcel parcel) throws InterruptedException {
        int size = parcel.changes().size();
        if (size < WORTH_TWO_REQUESTS) {
            send(parcel, 0, size);
            return;
        }
        // The server gives a request one thread for each shard. The ids differ, so the halves need no order.
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            rethrow(threads.invokeAll(List.of(() -> send(parcel, 0, size / 2), () -> send(parcel, size / 2, size))));
        } finally {
            threads.shutdownNow();
        }
    }

    /** Keeps both failures, since either may be the one that leaves its request in doubt. */
    private static void rethrow(List<Future<Integer>> halves) throws InterruptedException {
        DataflowException failure = null;
        for (Future<Integer> half : halves) {
            try {
                half.get();
            } catch (ExecutionException e) {
                Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
                if (failure == null) {
                    failure = new DataflowException(String.valueOf(cause.getMessage()), cause);
                } else {
                    failure.addSuppressed(cause);
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Returns how many were sent. */
    private int send(Parcel parcel, int from, int to) throws InterruptedException {
        List<Change> changes = parcel.changes();
        List<Operation> operations = new ArrayList<>(to - from);
        int[] places = new int[to - from];
        for (int i = from; i < to; i++) {
            try {
                places[operations.size()] = i;
                operations.add(operation(changes.get(i)));
            } catch (RuntimeException e) {
                parcel.refuse(i, "Its index could not be computed: " + e);
            }
        }
        for (Refusal refusal : server.send(operations)) {
            if (refusal.retryable()) {
                parcel.postpone(places[refusal.position()], refusal.reason());
            } else {
                parcel.refuse(places[refusal.position()], refusal.reason());
            }
        }
        return operations.size();
    }

    private Operation operation(Change change) {
        Operation.Kind kind = switch (change.kind()) {
            case UPDATE -> Operation.Kind.UPDATE;
            case REPLACE -> Operation.Kind.REPLACE;
            case DELETE -> Operation.Kind.DELETE;
        };
        return new Operation(kind, Objects.requireNonNull(index.apply(change)), change.id(), change.fields());
    }
}
