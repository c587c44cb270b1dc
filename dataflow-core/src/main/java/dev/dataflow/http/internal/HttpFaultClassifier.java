package dev.dataflow.http.internal;

import dev.dataflow.FaultClassifier;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Counts a connection that closed early as a passing fault, though the JDK's HTTP client reports it as a bare IOException. */
public final class HttpFaultClassifier implements FaultClassifier {
    @Override
    public @Nullable Fault classify(Throwable exception) {
        StackTraceElement[] trace =
                exception instanceof IOException ? exception.getStackTrace() : new StackTraceElement[0];
        return trace.length > 0 && "java.net.http".equals(trace[0].getModuleName()) ? Fault.TRANSIENT : null;
    }
}
