package dev.dataflow;

import org.jspecify.annotations.Nullable;

/** Rejects the current item with this message as the reason, whatever the cause. The run goes on. */
public final class RejectedItemException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RejectedItemException(String reason) {
        this(reason, null);
    }

    public RejectedItemException(String reason, @Nullable Throwable cause) {
        // No stack trace: a file may hold a million of these, and only the reason is kept.
        super(reason, cause, false, false);
    }
}
