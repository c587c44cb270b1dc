package dev.dataflow.job.internal;

import dev.dataflow.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's progress as JSON, which is the same in the store, in commands and in the HTTP API. */
public final class ProgressJson {
    private ProgressJson() {}

    public static Map<String, @Nullable Object> shape(Progress progress) {
        Map<String, @Nullable Object> shape = new LinkedHashMap<>();
        shape.put("share", progress.share());
        shape.put("parts", progress.parts().stream().map(ProgressJson::shape).toList());
        return shape;
    }

    private static Map<String, Object> shape(Progress.Part part) {
        Map<String, Object> shape = new LinkedHashMap<>();
        shape.put("kind", part.kind());
        shape.put("name", part.name());
        shape.put("items", part.items());
        shape.put("rejected", part.rejected());
        shape.put("millis", part.millis());
        return shape;
    }

    public static Progress read(String json) {
        Map<String, @Nullable Object> shape = PlainJson.readOptions(json);
        List<?> parts = shape.get("parts") instanceof List<?> list ? list : List.of();
        return new Progress(
                parts.stream().map(part -> part((Map<?, ?>) part)).toList(),
                shape.get("share") instanceof Number share ? share.doubleValue() : null);
    }

    private static Progress.Part part(Map<?, ?> part) {
        return new Progress.Part(
                Progress.Kind.valueOf(String.valueOf(part.get("kind"))),
                String.valueOf(part.get("name")),
                number(part.get("items")),
                number(part.get("rejected")),
                number(part.get("millis")));
    }

    private static long number(@Nullable Object value) {
        return value instanceof Number number ? number.longValue() : 0;
    }
}
