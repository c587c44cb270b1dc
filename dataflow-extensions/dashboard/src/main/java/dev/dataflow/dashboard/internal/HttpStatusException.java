package dev.dataflow.dashboard.internal;

import dev.dataflow.UsageException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends a request to the dashboard with an error status and this message. */
final class HttpStatusException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final int status;

    HttpStatusException(int status, @Nullable String message) {
        super(message, null, false, false);
        this.status = status;
    }

    /** The work's result. If it refuses the request, it does so with this status. */
    static <T> T as(int status, Supplier<T> work) {
        try {
            return work.get();
        } catch (UsageException e) {
            throw new HttpStatusException(status, e.getMessage());
        }
    }

    int status() {
        return status;
    }
}
