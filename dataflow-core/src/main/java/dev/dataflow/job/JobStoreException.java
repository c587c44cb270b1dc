package dev.dataflow.job;

import dev.dataflow.DataflowException;

/** The job store's database could not be reached, or refused a statement. The message may name the database's address. */
public class JobStoreException extends DataflowException {
    private static final long serialVersionUID = 1L;

    public JobStoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
