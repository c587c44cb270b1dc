package dev.dataflow.rabbit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.json.internal.JsonValues;
import dev.dataflow.value.Values;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** Turns the bodies of messages into rows. */
final class MessageBodies {
    private static final Header TEXT = Header.of("malformed_json");
    private static final Header BYTES = Header.of("malformed_base64");

    private final JsonValues values = new JsonValues();
    private Header header = TEXT;

    Row read(byte[] body) {
        try (JsonParser parser = JsonValues.FACTORY.createParser(ObjectReadContext.empty(), body)) {
            if (parser.nextToken() == null
                    || !(values.read(parser) instanceof Map<?, ?> fields)
                    || parser.nextToken() != null) {
                throw new RejectedItemException("The message is not one JSON object.");
            }
            if (values.repeatedKey() != null) {
                throw new RejectedItemException(
                        "The message has the key %s twice.".formatted(Values.quote(values.repeatedKey())));
            }
            List<String> names =
                    fields.keySet().stream().map(String.class::cast).toList();
            if (!names.equals(header.names())) {
                header = Header.of(names).sparse();
            }
            return header.row(fields.values().toArray());
        } catch (JacksonException e) {
            throw new RejectedItemException("The message is not valid JSON: " + JsonValues.explain(e));
        }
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
