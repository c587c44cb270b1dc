package dev.dataflow.value;

/** Says why a value does not fit, as the end of a sentence that begins with the value. */
final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unfit(String predicate) {
        super(predicate, null, false, false);
    }
}
