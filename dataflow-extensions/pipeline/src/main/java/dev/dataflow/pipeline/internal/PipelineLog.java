package dev.dataflow.pipeline.internal;

import dev.dataflow.JobContext;
import dev.dataflow.handler.Setting;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;
import org.springframework.util.ReflectionUtils;

/** The job's log as a pipeline's handlers see it: with the level and the static fields of {@code engine.log}. */
final class PipelineLog extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    private final transient Map<String, String> fields = new LinkedHashMap<>();
    private transient Logger target = NOPLogger.NOP_LOGGER;
    private Level least = Level.INFO;

    void configure(Setting settings) {
        least = settings.get("level").choice(Level.class).orElse(Level.INFO);
        settings.get("static_fields").entries().forEach((key, value) -> fields.put(key, value.text()));
    }

    void writeTo(Logger jobLog) {
        target = jobLog;
        name = jobLog.getName();
    }

    /** The same job, with this log. */
    JobContext in(JobContext job) {
        return (JobContext) Proxy.newProxyInstance(
                JobContext.class.getClassLoader(),
                new Class<?>[] {JobContext.class},
                (proxy, called, arguments) ->
                        called.getName().equals("log") ? this : ReflectionUtils.invokeMethod(called, job, arguments));
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            @Nullable String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        StringBuilder line = new StringBuilder(String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)));
        fields.forEach((key, value) -> line.append(' ').append(key).append('=').append(value));
        // The pipeline asked for these lines, so the application's own level must not drop them.
        target.atLevel(level.toInt() < Level.INFO.toInt() ? Level.INFO : level)
                .setCause(failure)
                .log(line.toString());
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return allows(Level.TRACE);
    }

    @Override
    public boolean isDebugEnabled() {
        return allows(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return allows(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return allows(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    private boolean allows(Level level) {
        return level.toInt() >= least.toInt();
    }
}
