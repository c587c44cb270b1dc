package dev.dataflow.dashboard.internal;

import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.RejectionSummary;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.TypeInfo;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.StdSerializer;

/** One HTTP request to the dashboard, and its response, which no setting of the application's shapes. */
record HttpExchange(HttpServletRequest request, HttpServletResponse response, RequestSender caller) {

    static final Pattern ID = Pattern.compile("(?<=/)\\d{1,18}(?=/|$)");

    private static final int MAX_JSON_BYTES = 1 << 20;

    /** Writes what the commands print too in their form, and any other record by its components. */
    static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addSerializer(writtenAs(Job.class, JobJson::of))
                    .addSerializer(writtenAs(Schedule.class, JobJson::of))
                    .addSerializer(writtenAs(TypeInfo.class, JobJson::of))
                    .addSerializer(writtenAs(LogLine.class, JobJson::of))
                    .addSerializer(writtenAs(RejectionSummary.class, JobJson::of)))
            .build();

    private static <T> StdSerializer<T> writtenAs(Class<T> type, Function<T, Object> form) {
        return new StdSerializer<>(type) {
            @Override
            public void serialize(T value, JsonGenerator generator, SerializationContext context) {
                context.writeValue(generator, form.apply(value));
            }
        };
    }

    /** The number in the path. */
    long id() {
        return Long.parseLong(ID.matcher(request.getPathInfo())
                .results()
                .findFirst()
                .orElseThrow()
                .group());
    }

    /** From the query alone: asking the container would have it read a body that is declared as a form. */
    RequestFields query() {
        return RequestFields.ofQuery(Objects.requireNonNullElse(request.getQueryString(), ""));
    }

    RequestFields body() throws IOException {
        byte[] bytes = request.getInputStream().readNBytes(MAX_JSON_BYTES + 1);
        if (bytes.length > MAX_JSON_BYTES) {
            throw new HttpStatusException(
                    413, "The body is larger than 1 MiB. Pass large input as a file that an option names.");
        }
        try {
            CharSequence text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return RequestFields.ofJson(text.toString());
        } catch (CharacterCodingException e) {
            throw new UsageException("The body is not UTF-8. Send JSON in that encoding.", e);
        }
    }

    void json(Object value) throws IOException {
        json(200, value);
    }

    void json(int status, Object value) throws IOException {

        send(status, "application/json", JSON.writeValueAsString(value).getBytes(StandardCharsets.UTF_8));
    }

    void send(int status, String type, byte[] content) throws IOException {
        // Not sendError, which would hand the answer to the application's error pages.
        response.setStatus(status);
        response.setContentType(type);
        response.setContentLength(content.length);
        response.getOutputStream().write(content);
    }

    /** Answers with a job that has been queued, and says where its state can be read. */
    void queued(Job job) throws IOException {
        response.setHeader("Location", request.getContextPath() + request.getServletPath() + "/api/jobs/" + job.id());
        json(202, job);
    }
}
