package dev.dataflow;

/** A guard has held a run's changes back, and nothing is written. The message says which guard, and by how much. */
public final class RunHeldException extends DataflowException {
    private static final long serialVersionUID = 1L;
    private final transient Result result;

    public RunHeldException(String message, Result result) {
        super(message);
        this.result = result;
    }
    /** Its {@link Result#rows rows} are those that would change, and the items that wait count as filtered. */
    public Result result() {
        return result;
    }
}
