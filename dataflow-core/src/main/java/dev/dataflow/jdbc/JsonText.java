package dev.dataflow.jdbc;

import tools.jackson.databind.json.JsonMapper;

/** JSON, in a class of its own so that Jackson is loaded only when it is needed. */
final class JsonText {
    private JsonText() {}

    static String write(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }
}
