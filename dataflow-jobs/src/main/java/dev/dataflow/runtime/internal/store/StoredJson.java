package dev.dataflow.runtime.internal.store;

import dev.dataflow.Progress;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.job.internal.ProgressJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lists and maps in a job's row. JSON can hold any text, NUL included; what is empty is stored as null. */
final class StoredJson {
    private StoredJson() {}

    static @Nullable String ofList(List<String> texts) {
        return texts.isEmpty() ? null : PlainJson.write(texts);
    }

    static @Nullable String ofMap(Map<String, String> texts) {
        return texts.isEmpty() ? null : PlainJson.write(texts);
    }

    static @Nullable String ofProgress(@Nullable Progress progress) {
        return progress == null ? null : PlainJson.write(ProgressJson.shape(progress));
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
}
