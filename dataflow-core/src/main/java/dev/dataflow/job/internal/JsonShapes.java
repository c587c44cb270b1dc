package dev.dataflow.job.internal;

import dev.dataflow.Rejection;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.job.RejectionSummary;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.Watermarks;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of the commands and of the HTTP API, which scripts rely on. Every member is always there, null or not. */
public final class JsonShapes {

    private JsonShapes() {}

    /** A JSON object whose members stay in the order added. */
    public static final class Shape {
        private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

        public Shape with(String name, @Nullable Object value) {
            members.put(name, value);
            return this;
        }

        public Map<String, @Nullable Object> toMap() {
            return members;
        }
    }

    public static Shape job(Job job) {
        return new Shape()
                .with("id", job.id())
                .with("type", job.type())
                .with("label", job.label())
                .with("options", PlainJson.read(job.options()))
                .with("status", job.status())
                .with("attempt", job.attempt())
                .with("parentId", job.parentId())
                .with("scheduleId", job.scheduleId())
                .with("scheduledFor", job.scheduledFor())
                .with("startedAt", job.startedAt())
                .with("endedAt", job.endedAt())
                .with("read", job.counts().read())
                .with("added", job.counts().added())
                .with("written", job.counts().written())
                .with("filtered", job.counts().filtered())
                .with("rejected", job.counts().rejected())
                .with("error", job.error())
                .with("notices", job.notices())
                .with("outputs", job.outputs())
                .with("guarantee", job.guarantee())
                .with("priority", job.priority())
                .with("afterId", job.afterId())
                .with("replayOf", job.replayOf())
                .with("createdAt", job.createdAt())
                .with("runAt", job.runAt())
                .with("heartbeatAt", job.heartbeatAt())
                .with("progressAt", job.progressAt())
                .with("worker", job.worker())
                .with("progress", job.progress() == null ? null : ProgressJson.shape(job.progress()))
                .with("dryRun", job.dryRun())
                .with("preview", job.preview().stream().map(JsonShapes::item).toList());
    }

    public static Map<String, @Nullable Object> rejection(Rejection rejection) {
        return new Shape()
                .with("position", rejection.position())
                .with("line", rejection.line() == 0 ? null : rejection.line())
                .with("stage", rejection.stage())
                .with("reason", rejection.reason())
                .with("item", item(rejection.item()))
                .toMap();
    }

    public static Map<String, @Nullable Object> rejectionSummary(RejectionSummary summary) {
        return new Shape()
                .with("total", summary.total())
                .with("examined", summary.examined())
                .with("groups", summary.groups().stream().map(JsonShapes::group).toList())
                .toMap();
    }

    private static Map<String, @Nullable Object> group(RejectionSummary.Group group) {
        return new Shape()
                .with("stage", group.stage())
                .with("reason", group.reason())
                .with("count", group.count())
                .with("example", rejection(group.example()))
                .toMap();
    }

    public static Map<String, @Nullable Object> logLine(LogLine line) {
        return new Shape()
                .with("at", line.at())
                .with("level", line.level())
                .with("message", line.message())
                .toMap();
    }

    public static Map<String, @Nullable Object> schedule(Schedule schedule) {
        return new Shape()
                .with("id", schedule.id() == 0 ? null : schedule.id())
                .with("label", schedule.label())
                .with("type", schedule.type())
                .with("options", PlainJson.read(schedule.options()))
                .with("frequency", schedule.frequency())
                .with("zone", schedule.zone())
                .with("enabled", schedule.enabled())
                .with("lastRun", schedule.lastRun())
                .with("nextRun", schedule.nextRun())
                .with("nextRuns", schedule.nextRuns())
                .with("missed", schedule.missed().name().toLowerCase(Locale.ROOT))
                .with("skipped", schedule.skipped())
                .with("declared", schedule.declared())
                .toMap();
    }

    public static Map<String, @Nullable Object> type(RegisteredType type) {
        return new Shape()
                .with("name", type.name())
                .with("aliases", type.aliases())
                .with("label", type.label())
                .with("options", type.options().stream().map(JsonShapes::option).toList())
                .toMap();
    }

    public static Map<String, @Nullable Object> state(Watermarks.Key key, Watermarks.@Nullable Entry state) {
        return new Shape()
                .with("scheduleId", key.scheduleId())
                .with("type", key.type())
                .with("options", key.options() == null ? null : PlainJson.read(key.options()))
                .with("value", state == null ? null : state.value())
                .with("updatedAt", state == null ? null : state.updatedAt())
                .with("jobId", state == null ? null : state.jobId())
                .toMap();
    }

    private static Map<String, @Nullable Object> option(OptionInfo option) {
        return new Shape()
                .with("name", option.name())
                .with("kind", option.kind())
                .with("required", option.required())
                .with("default", option.defaultValue())
                .with("choices", option.choices())
                .with(
                        "options",
                        option.options().stream().map(JsonShapes::option).toList())
                .toMap();
    }

    /** An item that the store had to cut short is no longer JSON, and is shown as the text that is left. */
    private static @Nullable Object item(String json) {
        try {
            return PlainJson.read(json);
        } catch (UsageException e) {
            return json;
        }
    }
}
