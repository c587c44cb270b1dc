package dev.dataflow;

import org.jspecify.annotations.Nullable;

/** Says that a step failed through no fault of the item and may be called again. If it keeps failing, the run fails. */
public final class TransientException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public TransientException(String message) {
        super(message);
    }

    public TransientException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
