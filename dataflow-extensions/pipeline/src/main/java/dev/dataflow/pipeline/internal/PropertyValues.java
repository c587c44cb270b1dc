package dev.dataflow.pipeline.internal;

import dev.dataflow.JobContext;
import dev.dataflow.UsageException;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.core.env.Environment;

/** The values of the {@code ${NAME}} in one pipeline, which no message may show. */
final class PropertyValues {
    /** Anything shorter is no secret, and hiding it would blot out parts of every word and number. */
    private static final int SHORTEST_HIDDEN = 4;

    private final Environment environment;
    private final Map<String, String> hidden =
            new TreeMap<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    PropertyValues(Environment environment) {
        this.environment = environment;
    }

    /** @param reference {@code NAME} or {@code NAME:default} */
    String resolve(String reference) {
        String[] parts = reference.split(":", 2);
        String name = parts[0].strip();
        String value;
        try {
            value = environment.getProperty(name);
        } catch (IllegalArgumentException e) {
            // Its value names another property, which is not set; Spring's message would quote the value.
            throw notSet(reference);
        }
        if (value == null && parts.length == 1) {
            throw notSet(reference);
        }
        if (value != null && value.strip().length() >= SHORTEST_HIDDEN) {
            hidden.put(value.strip(), "${" + name + "}");
        }
        return value == null ? parts[1] : value;
    }

    private static UsageException notSet(String reference) {
        return new UsageException(
                "${%1$s} is not set. Set it as an environment variable or a property, or write ${%1$s:default}."
                        .formatted(reference));
    }

    String hide(String message) {
        String shown = message;
        for (Map.Entry<String, String> value : hidden.entrySet()) {
            shown = shown.replace(value.getKey(), value.getValue());
        }
        return shown;
    }

    void concealIn(JobContext job) {
        hidden.forEach(job::conceal);
    }
}
