package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.job.internal.PlainJson;
import java.util.List;
import java.util.Map;

/** What a command left behind. */
record Ended(int code, String out, String err) {

    Ended expect(int expected) {
        assertThat(code).as("exit code; out: %s; err: %s", out, err).isEqualTo(expected);
        assertThat(out + err).doesNotContain("\tat ", "\u001b");
        return this;
    }

    @SuppressWarnings("unchecked")
    Map<String, Object> object() {
        return (Map<String, Object>) PlainJson.read(out);
    }

    @SuppressWarnings("unchecked")
    List<Map<String, Object>> array() {
        return (List<Map<String, Object>>) PlainJson.read(out);
    }

    String id() {
        return object().get("id").toString();
    }
}
