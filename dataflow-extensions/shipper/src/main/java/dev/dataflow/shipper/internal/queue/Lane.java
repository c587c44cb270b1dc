package dev.dataflow.shipper.internal.queue;

import dev.dataflow.UsageException;
import dev.dataflow.value.Values;
import java.util.regex.Pattern;

/** Names one of the shipper's queues: that of one model's changes for one subscriber. */
public record Lane(String subscriber, String model) {
    private static final Pattern SUBSCRIBER = Pattern.compile("[\\w.-]{1,60}");
    private static final Pattern MODEL = Pattern.compile("[\\p{L}\\p{N}_.+-]{1,120}");

    public Lane {
        if (!SUBSCRIBER.matcher(subscriber).matches()) {
            throw badName("subscriber", subscriber, 60);
        }
        checkModel(model);
    }

    public static void checkModel(String model) {
        if (!MODEL.matcher(model).matches()) {
            throw badName("model", model, 120);
        }
    }

    private static UsageException badName(String what, String name, int longest) {
        return new UsageException("%s cannot name a %s. Give up to %d letters, digits, dots, hyphens and underscores."
                .formatted(Values.quote(name), what, longest));
    }

    static Lane ofKey(String key) {
        int slash = key.indexOf('/');
        return new Lane(key.substring(0, slash), key.substring(slash + 1));
    }

    String key() {
        return subscriber + "/" + model;
    }

    @Override
    public String toString() {
        return model + " to " + subscriber;
    }
}
