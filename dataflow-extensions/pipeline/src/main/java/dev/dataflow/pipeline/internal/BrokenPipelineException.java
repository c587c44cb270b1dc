package dev.dataflow.pipeline.internal;

import dev.dataflow.DataflowException;
import java.util.List;
import java.util.stream.Collectors;

/** Pipelines cannot be used; the message lists every problem with its place. */
final class BrokenPipelineException extends DataflowException {
    private static final long serialVersionUID = 1L;

    final transient List<PipelineProblem> problems;

    BrokenPipelineException(List<PipelineProblem> problems) {
        super(problems.stream()
                .map(PipelineProblem::toString)
                .collect(Collectors.joining("\n", "A pipeline is broken:\n", "")));
        this.problems = List.copyOf(problems);
    }
}
