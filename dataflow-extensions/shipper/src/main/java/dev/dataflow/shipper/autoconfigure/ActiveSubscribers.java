package dev.dataflow.shipper.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.ElasticsearchSubscriber;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.SslBundles;

/** The subscribers that this process ships to: those that are listed, and that it has. */
record ActiveSubscribers(List<Subscriber> all) {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveSubscribers.class);

    static ActiveSubscribers choose(
            ShipperProperties properties, List<Subscriber> declared, ObjectProvider<SslBundles> bundles) {
        Map<String, Subscriber> byName = new LinkedHashMap<>();
        for (Subscriber subscriber : declared) {
            if (byName.put(subscriber.name(), subscriber) != null) {
                throw new DataflowException("Two subscribers are named '%s'. Rename one.".formatted(subscriber.name()));
            }
            if (!properties.subscribers().contains(subscriber.name())) {
                LOG.info(
                        "The subscriber '{}' is off: dataflow.shipper.subscribers does not list it", subscriber.name());
            }
        }
        Map<String, String> indexes = new ConcurrentHashMap<>();
        Function<Change, String> index = change -> indexes.computeIfAbsent(change.model(), properties::indexOf);
        properties
                .elasticsearch()
                .server(bundles)
                .map(server -> new ElasticsearchSubscriber(ElasticsearchSubscriber.NAME, server, index))
                .ifPresent(builtIn -> byName.putIfAbsent(builtIn.name(), builtIn));
        List<Subscriber> active = new ArrayList<>();
        for (String name : properties.subscribers()) {
            Subscriber subscriber = byName.get(name);
            if (subscriber != null) {
                active.add(subscriber);
            } else {
                LOG.warn(
                        "Changes for the subscriber '{}' stay queued until a process ships them that has {}. {}",
                        name,
                        name.equals(ElasticsearchSubscriber.NAME) ? "dataflow.shipper.elasticsearch.url" : "its bean",
                        Names.hint(name, byName.keySet()));
            }
        }
        return new ActiveSubscribers(active);
    }

    Set<String> names() {
        return all.stream().map(Subscriber::name).collect(Collectors.toSet());
    }
}
