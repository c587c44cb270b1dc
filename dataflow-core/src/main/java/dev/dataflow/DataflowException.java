package dev.dataflow;

import org.jspecify.annotations.Nullable;

/**
 * A fault that fails the whole run or command. Its message is written for the user, names the place, the cause and the
 * mend, and is shown without a stack trace.
 */
public class DataflowException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DataflowException(String message) {
        super(message);
    }

    public DataflowException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
