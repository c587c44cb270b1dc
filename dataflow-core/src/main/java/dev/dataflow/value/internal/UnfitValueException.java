package dev.dataflow.value.internal;

/** Says why a value does not fit, as the end of a sentence that begins with the value. */
public final class UnfitValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnfitValueException(String predicate) {
        super(predicate, null, false, false);
    }
}
