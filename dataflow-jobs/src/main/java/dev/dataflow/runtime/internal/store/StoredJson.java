package dev.dataflow.runtime.internal.store;

import dev.dataflow.Progress;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.internal.PlainJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes and reads the JSON columns of a job's row. JSON can hold any text, NUL included; what is empty is null. */
final class StoredJson {
    private StoredJson() {}

    static @Nullable String ofList(List<String> texts) {
        return texts.isEmpty() ? null : PlainJson.write(texts);
    }

    static @Nullable String ofMap(Map<String, String> texts) {
        return texts.isEmpty() ? null : PlainJson.write(texts);
    }

    static @Nullable String ofProgress(@Nullable Progress progress) {
        return progress == null ? null : PlainJson.write(JobJson.of(progress));
    }

    static List<String> list(@Nullable String json) {
        return json != null && PlainJson.read(json) instanceof List<?> texts
                ? texts.stream().map(String::valueOf).toList()
                : List.of();
    }

    static Map<String, String> map(@Nullable String json) {
        Map<String, String> texts = new LinkedHashMap<>();
        if (json != null) {
            PlainJson.readOptions(json).forEach((key, value) -> texts.put(key, String.valueOf(value)));
        }
        return texts;
    }

    static Progress progress(String json) {
        Map<String, @Nullable Object> members = PlainJson.readOptions(json);
        List<?> parts = members.get("parts") instanceof List<?> list ? list : List.of();
        return new Progress(
                parts.stream().map(part -> part((Map<?, ?>) part)).toList(),
                members.get("share") instanceof Number share ? share.doubleValue() : null);
    }

    private static Progress.Part part(Map<?, ?> part) {
        ToLongFunction<String> number = name -> part.get(name) instanceof Number value ? value.longValue() : 0;
        return new Progress.Part(
                Progress.Kind.valueOf(String.valueOf(part.get("kind"))),
                String.valueOf(part.get("name")),
                number.applyAsLong("items"),
                number.applyAsLong("rejected"),
                number.applyAsLong("millis"));
    }
}
