package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.internal.Causes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.MarkerFactory;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** A job's logger. It stores INFO and above whatever the application's logging lets through, and passes all on to that. */
final class JobLogger extends LegacyAbstractLogger {
    /** Marks the lines that are stored already. */
    static final Marker STORED = MarkerFactory.getMarker("DATAFLOW_JOB");

    private static final long serialVersionUID = 1L;

    private final transient Logger application;
    private final transient JobLog log;
    private final transient AttemptSecrets secrets;

    JobLogger(Logger application, JobLog log, AttemptSecrets secrets) {
        this.name = application.getName();
        this.application = application;
        this.log = log;
        this.secrets = secrets;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            @Nullable String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        // The trace goes as text, because its messages may hold secrets too.
        String message = secrets.hide(MessageFormatter.basicArrayFormat(pattern, arguments)
                + (failure == null ? "" : "\n" + Causes.traceOf(failure)));
        log.add(level.name(), message);
        application.atLevel(level).addMarker(STORED).log(message);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return application.isTraceEnabled();
    }

    @Override
    public boolean isDebugEnabled() {
        return application.isDebugEnabled();
    }

    @Override
    public boolean isInfoEnabled() {
        return true;
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }
}
