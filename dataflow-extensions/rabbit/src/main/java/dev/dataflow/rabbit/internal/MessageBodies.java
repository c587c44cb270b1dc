package dev.dataflow.rabbit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.json.JsonFields;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the JSON bodies of RabbitMQ messages into rows. */
final class MessageBodies {
    private static final Header TEXT = Header.of("malformed_json");
    private static final Header BYTES = Header.of("malformed_base64");

    private Header header = TEXT;

    Row read(byte[] body) {
        Map<String, @Nullable Object> fields = JsonFields.parse(body, "The message");
        List<String> names = List.copyOf(fields.keySet());
        if (!names.equals(header.names())) {
            header = Header.of(names).sparse();
        }
        return header.row(fields.values().toArray());
    }

    /** A body that is no row, with every byte kept: once it is acknowledged, the rejection is its only copy. */
    static Row malformed(byte[] body) {
        String text = new String(body, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), body)
                ? TEXT.row(text)
                : BYTES.row(Base64.getEncoder().encodeToString(body));
    }

    /** The row that a stored, perhaps corrected, rejection stands for. */
    Row restore(Row stored) {
        if (stored.header().equals(TEXT)) {
            return read(String.valueOf(stored.get(0)).getBytes(UTF_8));
        }
        return stored.header().equals(BYTES)
                ? read(Base64.getMimeDecoder().decode(String.valueOf(stored.get(0))))
                : stored;
    }
}
