package dev.dataflow.worker;

import dev.dataflow.DataflowException;
import dev.dataflow.Rejection;
import dev.dataflow.Secret;
import dev.dataflow.job.internal.PlainJson;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The secrets that one attempt has been told, and so must keep out of all that it stores. */
final class Secrets {
    private final Function<String, @Nullable String> values;
    private volatile List<String> spellings = List.of();

    Secrets(Function<String, @Nullable String> values) {
        this.values = values;
    }

    synchronized String reveal(Secret secret) {
        String value = values.apply(secret.name());
        if (value == null) {
            throw new DataflowException("The secret '%1$s' is not set. Set the property dataflow.secrets.%1$s."
                    .formatted(secret.name()));
        }
        String json = PlainJson.write(value);
        Stream<String> more =
                Stream.of(value, json.substring(1, json.length() - 1), URLEncoder.encode(value, StandardCharsets.UTF_8));
        // Longest first, in case one secret holds another.
        spellings = Stream.concat(spellings.stream(), more)
                .filter(spelling -> !spelling.isBlank())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        return value;
    }

    String hide(String text) {
        String hidden = text;
        for (String spelling : spellings) {
            hidden = hidden.replace(spelling, "***");
        }
        return hidden;
    }

    Rejection hide(Rejection it) {
        return new Rejection(it.position(), it.line(), hide(it.stage()), hide(it.reason()), hide(it.item()), it.route());
    }

    List<String> hide(List<String> texts) {
        return texts.isEmpty() ? texts : texts.stream().map(this::hide).toList();
    }
}
