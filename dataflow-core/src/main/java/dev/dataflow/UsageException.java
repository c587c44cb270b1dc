package dev.dataflow;

import org.jspecify.annotations.Nullable;

/** A request that was refused before anything ran: an unknown type, a wrong option, an impossible frequency. */
public final class UsageException extends DataflowException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }

    public UsageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
