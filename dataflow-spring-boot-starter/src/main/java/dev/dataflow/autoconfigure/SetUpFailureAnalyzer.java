package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a start that Dataflow refused without a stack trace. Its messages give the cause first, and then the mend. */
final class SetUpFailureAnalyzer extends AbstractFailureAnalyzer<DataflowException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, DataflowException cause) {
        String message = String.valueOf(cause.getMessage());
        int mend = message.lastIndexOf(". ") + 1;
        return mend == 0
                ? new FailureAnalysis(message, null, cause)
                : new FailureAnalysis(message.substring(0, mend), message.substring(mend + 1), cause);
    }
}
