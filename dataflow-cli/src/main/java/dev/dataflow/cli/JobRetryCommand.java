package dev.dataflow.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "job:retry",
        description = "Queue a failed or cancelled job again, to go on from its checkpoint.",
        footer = "  job:retry 42")
final class JobRetryCommand extends CliCommand {
    @Parameters(paramLabel = "ID", description = "The job's id.")
    private long id;

    @Option(names = "--from-start", description = "Forget its checkpoint. The rows that it has written stay.")
    private boolean fromStart;

    @Override
    protected ExitCode run(Session session) {
        return JobView.show(
                session,
                fromStart ? session.jobs().retryFromStart(id) : session.jobs().retry(id));
    }
}
