package dev.dataflow.elasticsearch.internal;

import dev.dataflow.RejectedItemException;
import dev.dataflow.elasticsearch.Operation;
import dev.dataflow.json.JsonFields;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.Values;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes operations as the JSON lines of an Elasticsearch bulk request. For one thread. */
final class BulkLines {
    private static final int MAX_ID_BYTES = 512;
    private static final String WITH_RETRIES = ",\"retry_on_conflict\":3}}\n";

    /** The server would merge a partial document's object with the old one, and keep keys that were removed. */
    private static final String BY_SCRIPT = """
            {"script":{"source":"ctx._source.putAll(params.fields)","params":{"fields":%1$s}},"upsert":%1$s}
            """;

    private String index = "";
    private String beforeId = "";

    /** Throws {@link RejectedItemException} for an operation that would make the server refuse the whole request. */
    byte[] of(Operation operation) {
        int idBytes = operation.id().getBytes(StandardCharsets.UTF_8).length;
        if (idBytes == 0 || idBytes > MAX_ID_BYTES) {
            throw new RejectedItemException("The id %s has %d bytes. Give one of 1 to %d."
                    .formatted(Values.quote(operation.id()), idBytes, MAX_ID_BYTES));
        }
        if (operation.index().isBlank()) {
            throw new RejectedItemException("The name of the index is empty.");
        }
        try {
            return switch (operation.kind()) {
                case DELETE -> lines("delete", operation, "}}\n", "", "");
                case REPLACE -> lines("index", operation, "}}\n", fields(operation), "\n");
                case UPDATE -> update(operation);
            };
        } catch (JacksonException e) {
            throw new RejectedItemException("The fields cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }

    private byte[] update(Operation operation) {
        String fields = fields(operation);
        return fields.indexOf('{', 1) > 0 && holdsObject(operation)
                ? lines("update", operation, WITH_RETRIES, BY_SCRIPT.formatted(fields), "")
                : lines("update", operation, WITH_RETRIES + "{\"doc\":", fields, ",\"doc_as_upsert\":true}\n");
    }

    /** One join costs the JIT half of what a chain of appends does, which a short-lived shipper notices. */
    private byte[] lines(String action, Operation operation, String afterId, String body, String end) {
        if (!operation.index().equals(index)) {
            index = operation.index();
            beforeId = "\":{\"_index\":\"" + quoted(index) + "\",\"_id\":\"";
        }
        return String.join("", "{\"", action, beforeId, quoted(operation.id()), "\"", afterId, body, end)
                .getBytes(StandardCharsets.UTF_8);
    }

    private static String quoted(String text) {
        return new String(JsonStringEncoder.getInstance().quoteAsCharArray(text));
    }

    /** A line break can only be the layout of a value that was written raw. */
    private static String fields(Operation operation) {
        return JsonFields.text(operation.fields()).replace('\n', ' ');
    }

    private static boolean holdsObject(Operation operation) {
        for (Object value : operation.fields().values()) {
            boolean plain = value == null
                    || value instanceof String
                    || value instanceof Number
                    || value instanceof Boolean
                    || value instanceof Collection<?>;
            if (!plain
                    && (value instanceof Map<?, ?>
                            || JsonText.MAPPER.valueToTree(value).isObject())) {
                return true;
            }
        }
        return false;
    }
}
