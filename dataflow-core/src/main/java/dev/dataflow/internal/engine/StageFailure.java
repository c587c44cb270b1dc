package dev.dataflow.internal.engine;

import dev.dataflow.DataflowException;
import dev.dataflow.internal.Faults;
import org.jspecify.annotations.Nullable;

/** The reader or a step failed the run. The stages after it are sound, and still hold the items before the failure. */
public final class StageFailure extends DataflowException {
    private static final long serialVersionUID = 1L;

    final transient Stage downstream;

    private StageFailure(String message, @Nullable Throwable cause, Stage downstream) {
        super(message, cause);
        this.downstream = downstream;
    }

    static StageFailure of(String what, Throwable cause, Stage downstream) {
        if (Faults.unwrap(cause) instanceof Error error) {
            throw error;
        }
        return new StageFailure(what + ": " + Faults.describe(cause), cause, downstream);
    }

    /** For a reader's or a writer's failure, which stands as it is if it was written for the user. */
    static StageFailure ofPart(String what, Throwable cause, Stage downstream) {
        return Faults.isFatal(cause)
                ? new StageFailure(Faults.describe(cause), cause, downstream)
                : of(what, cause, downstream);
    }

    public static StageFailure stopped(Stage downstream) {
        return new StageFailure("The run was stopped.", null, downstream);
    }
}
