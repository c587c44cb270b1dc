package dev.dataflow.pipeline.internal;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Lets an application that cannot start list its pipelines' problems instead of a stack trace. */
final class BrokenPipelineAnalyzer extends AbstractFailureAnalyzer<BrokenPipelineException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, BrokenPipelineException cause) {
        return new FailureAnalysis(
                cause.getMessage(), "Mend these places. The command pipeline:check shows what is left.", cause);
    }
}
