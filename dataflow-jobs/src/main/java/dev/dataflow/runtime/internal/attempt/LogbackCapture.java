package dev.dataflow.runtime.internal.attempt;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.dataflow.internal.Causes;
import org.slf4j.LoggerFactory;

/** Copies what the application logs during a job into the job's log. */
final class LogbackCapture extends UnsynchronizedAppenderBase<ILoggingEvent> {
    private static final String NAME = "DATAFLOW_JOBS";

    static synchronized void install() {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        if (root.getAppender(NAME) == null) {
            LogbackCapture capture = new LogbackCapture();
            capture.setName(NAME);
            capture.setContext(root.getLoggerContext());
            capture.start();
            root.addAppender(capture);
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        JobLog log = LogScope.current();
        if (log == null
                || (event.getMarkerList() != null && event.getMarkerList().contains(JobLogger.STORED))) {
            return;
        }
        String trace = event.getThrowableProxy() instanceof ThrowableProxy failure
                ? "\n" + Causes.traceOf(failure.getThrowable())
                : "";
        log.add(event.getLevel().toString(), event.getFormattedMessage() + trace);
    }
}
