package dev.dataflow.shipper;

import dev.dataflow.elasticsearch.Elasticsearch;
import dev.dataflow.elasticsearch.Operation;
import dev.dataflow.elasticsearch.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Keeps indexes of Elasticsearch or OpenSearch in step. A bean of this class takes the place of the built-in one. */
public final class ElasticsearchSubscriber implements Subscriber {
    /** The name of the default subscriber. */
    public static final String NAME = "elasticsearch";

    private final String name;
    private final Elasticsearch server;
    private final Function<Change, String> index;

    /** Takes the index of each change. Compute it from the model and the id: a change has only some of the fields. */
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
        List<Change> changes = parcel.changes();
        List<Operation> operations = new ArrayList<>(changes.size());
        int[] places = new int[changes.size()];
        for (int i = 0; i < changes.size(); i++) {
            try {
                places[operations.size()] = i;
                operations.add(operation(changes.get(i)));
            } catch (RuntimeException e) {
                parcel.refuse(i, "Its index could not be computed: " + e);
            }
        }
        for (Refusal refusal : server.send(operations)) {
            if (refusal.passing()) {
                parcel.postpone(places[refusal.position()], refusal.reason());
            } else {
                parcel.refuse(places[refusal.position()], refusal.reason());
            }
        }
    }

    private Operation operation(Change change) {
        Operation.Kind kind = Operation.Kind.valueOf(change.kind().name());
        return new Operation(kind, Objects.requireNonNull(index.apply(change)), change.id(), change.fields());
    }
}
