package dev.dataflow.jdbc.internal;

import dev.dataflow.Batch;

/** Stands for the error with which the database would refuse a row. There may be very many, so it has no stack trace. */
public final class ForeseenRefusal extends Exception {
    private static final long serialVersionUID = 1L;

    final Batch.Cause kind;

    public ForeseenRefusal(String reason, Batch.Cause kind) {
        super(reason, null, false, false);
        this.kind = kind;
    }
}
