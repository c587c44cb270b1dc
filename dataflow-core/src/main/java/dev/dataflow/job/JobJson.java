package dev.dataflow.job;

import dev.dataflow.Progress;
import dev.dataflow.Rejection;
import dev.dataflow.RowChange;
import dev.dataflow.RowCounts;
import dev.dataflow.UsageException;
import dev.dataflow.job.internal.PlainJson;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Jobs, schedules and rejections in the JSON form that the commands and the HTTP API print, and that scripts rely on.
 * Each {@code of} gives a new map with every member in order, null or not. Write times, zones and enums as their text.
 */
public final class JobJson {

    private JobJson() {}

    /**
     * Reads JSON, such as a job's options or a rejection's item, as maps, lists and scalars. Numbers keep their digits.
     *
     * @throws UsageException if it is not one valid value, or an object has a name twice
     */
    public static @Nullable Object read(String json) {
        return PlainJson.read(json);
    }

    public static Map<String, @Nullable Object> of(Job job) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("id", job.id());
        json.put("type", job.type());
        json.put("label", job.label());
        json.put("options", valueOrText(job.options()));
        json.put("status", job.status());
        json.put("attempt", job.attempt());
        json.put("parentId", job.parentId());
        json.put("scheduleId", job.scheduleId());
        json.put("scheduledFor", job.scheduledFor());
        json.put("startedAt", job.startedAt());
        json.put("endedAt", job.endedAt());
        json.put("read", job.counts().read());
        json.put("added", job.counts().added());
        json.put("written", job.counts().written());
        json.put("filtered", job.counts().filtered());
        json.put("rejected", job.counts().rejected());
        RowCounts rows = job.rows();
        json.put("inserted", rows == null ? null : rows.inserted());
        json.put("updated", rows == null ? null : rows.updated());
        json.put("unchanged", rows == null ? null : rows.unchanged());
        json.put("removed", rows == null ? null : rows.removed());
        json.put("error", job.error());
        json.put("notices", job.notices());
        json.put("outputs", job.outputs());
        json.put("guarantee", job.guarantee());
        json.put("priority", job.priority());
        json.put("afterId", job.afterId());
        json.put("replayOf", job.replayOf());
        json.put("undoOf", job.undoOf());
        json.put("createdAt", job.createdAt());
        json.put("runAt", job.runAt());
        json.put("heartbeatAt", job.heartbeatAt());
        json.put("progressAt", job.progressAt());
        json.put("worker", job.worker());
        json.put("progress", job.progress() == null ? null : of(job.progress()));
        json.put("dryRun", job.dryRun());
        json.put("preview", job.preview().stream().map(JobJson::valueOrText).toList());
        return json;
    }

    public static Map<String, @Nullable Object> of(Progress progress) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("share", progress.share());
        json.put("parts", progress.parts().stream().map(JobJson::of).toList());
        return json;
    }

    private static Map<String, @Nullable Object> of(Progress.Part part) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("kind", part.kind());
        json.put("name", part.name());
        json.put("items", part.items());
        json.put("rejected", part.rejected());
        json.put("millis", part.millis());
        return json;
    }

    public static Map<String, @Nullable Object> of(Rejection rejection) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("position", rejection.position());
        json.put("line", rejection.line() == 0 ? null : rejection.line());
        json.put("stage", rejection.stage());
        json.put("reason", rejection.reason());
        json.put("item", valueOrText(rejection.item()));
        return json;
    }

    /** Bytes become Base64. */
    public static Map<String, @Nullable Object> of(RowChange change) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("kind", change.kind());
        json.put("table", change.table());
        json.put("key", plain(change.key()));
        json.put("id", plain(change.id()));
        json.put("before", plain(change.before()));
        json.put("after", plain(change.after()));
        json.put("line", change.line() == 0 ? null : change.line());
        json.put("source", change.source());
        json.put("jobId", change.jobId());
        json.put("at", change.at());
        return json;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Map<?, ?> row) {
            Map<Object, @Nullable Object> members = new LinkedHashMap<>();
            row.forEach((name, member) -> members.put(name, plain(member)));
            return members;
        }
        if (value instanceof List<?> children) {
            return children.stream().map(JobJson::plain).toList();
        }
        if (value instanceof BigDecimal number) {
            return number.setScale(Math.max(0, number.scale()));
        }
        if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
            return number.toString();
        }
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value;
    }

    public static Map<String, @Nullable Object> of(RejectionSummary summary) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("total", summary.total());
        json.put("examined", summary.examined());
        json.put("groups", summary.groups().stream().map(JobJson::of).toList());
        return json;
    }

    private static Map<String, @Nullable Object> of(RejectionSummary.Group group) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("stage", group.stage());
        json.put("reason", group.reason());
        json.put("count", group.count());
        json.put("example", of(group.example()));
        return json;
    }

    public static Map<String, @Nullable Object> of(LogLine line) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("at", line.at());
        json.put("level", line.level());
        json.put("message", line.message());
        return json;
    }

    public static Map<String, @Nullable Object> of(Schedule schedule) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("id", schedule.id() == 0 ? null : schedule.id());
        json.put("label", schedule.label());
        json.put("type", schedule.type());
        json.put("options", read(schedule.options()));
        json.put("frequency", schedule.frequency());
        json.put("zone", schedule.zone());
        json.put("enabled", schedule.enabled());
        json.put("lastRun", schedule.lastRun());
        json.put("nextRun", schedule.nextRun());
        json.put("nextRuns", schedule.nextRuns());
        json.put("missed", schedule.missed().name().toLowerCase(Locale.ROOT));
        json.put("skipped", schedule.skipped());
        json.put("declared", schedule.declared());
        return json;
    }

    public static Map<String, @Nullable Object> of(TypeInfo type) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", type.name());
        json.put("aliases", type.aliases());
        json.put("label", type.label());
        json.put("options", type.options().stream().map(JobJson::of).toList());
        return json;
    }

    public static Map<String, @Nullable Object> of(Watermarks.Key key, Watermarks.@Nullable Entry state) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("scheduleId", key.scheduleId());
        json.put("type", key.type());
        json.put("options", key.options() == null ? null : read(key.options()));
        json.put("value", state == null ? null : state.value());
        json.put("updatedAt", state == null ? null : state.updatedAt());
        json.put("jobId", state == null ? null : state.jobId());
        return json;
    }

    private static Map<String, @Nullable Object> of(OptionInfo option) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", option.name());
        json.put("kind", option.kind());
        json.put("required", option.required());
        json.put("default", option.defaultValue());
        json.put("choices", option.choices());
        json.put("options", option.options().stream().map(JobJson::of).toList());
        return json;
    }

    /** An item that the store had to cut short is no longer JSON, and is shown as the text that is left. */
    private static @Nullable Object valueOrText(String json) {
        try {
            return read(json);
        } catch (UsageException e) {
            return json;
        }
    }
}
