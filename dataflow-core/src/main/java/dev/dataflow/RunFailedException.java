package dev.dataflow;

/** A run failed. What it had committed by then stays, and is in {@link #result}. */
public final class RunFailedException extends DataflowException {
    private static final long serialVersionUID = 1L;

    private final transient Result result;
    private final boolean retryable;

    public RunFailedException(String message, Throwable cause, Result result, boolean retryable) {
        super(message, cause);
        this.result = result;
        this.retryable = retryable;
    }

    public Result result() {
        return result;
    }

    /** Whether the cause may pass by itself, as a timeout or a lost connection may. */
    public boolean isTransient() {
        return retryable;
    }
}
