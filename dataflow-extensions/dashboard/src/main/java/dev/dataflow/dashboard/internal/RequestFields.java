package dev.dataflow.dashboard.internal;

import dev.dataflow.UsageException;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.TimeArguments;
import dev.dataflow.value.Names;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and checks the values in a dashboard request's query or JSON body. Null or empty counts as not given. */
record RequestFields(String noun, Map<?, ?> values) {

    static RequestFields ofQuery(String query) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty()
                    && values.put(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "true") != null) {
                throw new UsageException("The parameter '%s' is given twice. Give it once.".formatted(parts[0]));
            }
        }
        return new RequestFields("parameter", values);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new UsageException("The query has a % that begins no escape. Write it as %25.", e);
        }
    }

    static RequestFields ofJson(String json) {
        String mend = "Send an object such as {\"type\": \"import\", \"options\": {}}.";
        Object value;
        try {
            value = JobJson.read(json);
        } catch (UsageException e) {
            throw new UsageException("The body cannot be read: %s. %s".formatted(e.getMessage(), mend), e);
        }
        if (value instanceof Map<?, ?> object) {
            return new RequestFields("member", object);
        }
        throw new UsageException("The body is not a JSON object. " + mend);
    }

    /** A mistyped name must not pass for one that was left out: "dryrun" would run the job for real. */
    RequestFields only(List<String> names) {
        for (Object name : values.keySet()) {
            if (!names.contains(name.toString())) {
                String known = names.isEmpty() ? "It takes none." : "It takes: " + String.join(", ", names) + ".";
                throw new UsageException("This request has no %s '%s'. %s%s"
                        .formatted(noun, name, Names.hint(name.toString(), names), known));
            }
        }
        return this;
    }

    @Nullable
    String text(String name) {
        Object value = values.get(name);
        String text =
                value == null || value instanceof String ? (String) value : HttpExchange.JSON.writeValueAsString(value);
        return text == null || text.isEmpty() ? null : text;
    }

    @Nullable
    Long number(String name, long least, long most) {
        String text = text(name);
        if (text == null) {
            return null;
        }
        if (text.matches("-?\\d{1,18}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most) {
            return Long.parseLong(text);
        }
        throw wrong(name, "a whole number from " + least + (most == Long.MAX_VALUE ? "" : " to " + most));
    }

    @Nullable
    Long positive(String name) {
        return number(name, 1, Long.MAX_VALUE);
    }

    int limit(int usual, int most) {
        Long limit = number("limit", 1, most);
        return limit == null ? usual : limit.intValue();
    }

    boolean flag(String name) {
        String text = text(name);
        if (text != null && !text.equals("true") && !text.equals("false")) {
            throw wrong(name, "true or false");
        }
        return "true".equals(text);
    }

    <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String text = text(name);
        return text == null
                ? null
                : Arrays.stream(type.getEnumConstants())
                        .filter(constant -> constant.name().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> wrong(name, "one of " + Arrays.toString(type.getEnumConstants())));
    }

    @Nullable
    Instant time(String name) {
        String text = text(name);
        return text == null ? null : TimeArguments.parse(text, ZoneOffset.UTC);
    }

    private UsageException wrong(String name, String expected) {
        return new UsageException("The %s '%s' is '%.60s'. Give %s.".formatted(noun, name, text(name), expected));
    }
}
