package dev.dataflow.job;

import dev.dataflow.DataflowException;

/** The job store's database could not be reached, or refused a statement. The message may name the database's address. */
public final class StoreException extends DataflowException {
    private static final long serialVersionUID = 1L;

    private final boolean passing;

    public StoreException(String message, Exception cause, boolean passing) {
        super(message, cause);
        this.passing = passing;
    }

    /** Whether the same request may succeed later. */
    public boolean isPassing() {
        return passing;
    }
}
