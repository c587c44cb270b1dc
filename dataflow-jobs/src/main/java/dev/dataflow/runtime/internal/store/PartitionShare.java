package dev.dataflow.runtime.internal.store;

import dev.dataflow.Partition;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a partition: its part of the source, and the watermark when its job was split.
 *
 * @param watermark the watermark at that time
 */
record PartitionShare(Partition partition, @Nullable String watermark) {

    String toJson() {
        Map<String, String> fields = new HashMap<>(Map.of("label", partition.label(), "value", partition.value()));
        if (watermark != null) {
            fields.put("watermark", watermark);
        }
        return Objects.requireNonNull(StoredJson.ofMap(fields));
    }

    static PartitionShare ofJson(String json) {
        Map<String, String> fields = StoredJson.map(json);
        return new PartitionShare(
                new Partition(Objects.requireNonNull(fields.get("label")), Objects.requireNonNull(fields.get("value"))),
                fields.get("watermark"));
    }
}
