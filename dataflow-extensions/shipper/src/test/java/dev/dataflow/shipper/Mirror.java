package dev.dataflow.shipper;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A subscriber that keeps documents in memory, as an index would. */
final class Mirror implements Subscriber {
    final Map<String, Map<String, Object>> documents = new ConcurrentHashMap<>();
    final List<List<Change>> parcels = new CopyOnWriteArrayList<>();

    /** Runs before each parcel is applied. */
    volatile Hook before = parcel -> {};

    private final String name;

    interface Hook {
        void run(Parcel parcel) throws Exception;
    }

    Mirror(String name) {
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    /** Refuses a change that has the value "bad", as a mapping would. */
    @Override
    public void deliver(Parcel parcel) throws Exception {
        parcels.add(parcel.changes());
        before.run(parcel);
        for (int i = 0; i < parcel.changes().size(); i++) {
            if (parcel.changes().get(i).fields().containsValue("bad")) {
                parcel.refuse(i, "a bad value");
            } else {
                apply(parcel.changes().get(i));
            }
        }
    }

    void apply(Change change) {
        if (change.kind() != Change.Kind.UPDATE) {
            documents.remove(change.id());
        }
        if (change.kind() != Change.Kind.DELETE) {
            documents.computeIfAbsent(change.id(), id -> new HashMap<>()).putAll(change.fields());
        }
    }

    void goDown() {
        before = parcel -> {
            throw new IllegalStateException("down");
        };
    }

    void comeBack() {
        before = parcel -> {};
    }
}
