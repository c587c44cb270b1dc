package dev.dataflow.http.internal;

import dev.dataflow.FaultClassifier;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The JDK's HTTP client reports a connection that closed early as a bare IOException, which may pass like any lost connection. */
public final class HttpFaultClassifier implements FaultClassifier {
    @Override
    public @Nullable Fault classify(Throwable exception) {
        StackTraceElement[] trace =
                exception instanceof IOException ? exception.getStackTrace() : new StackTraceElement[0];
        return trace.length > 0 && "java.net.http".equals(trace[0].getModuleName()) ? Fault.TRANSIENT : null;
    }
}
