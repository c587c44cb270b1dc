package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.JobView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "job:retry",
        description = "Queue a failed or cancelled job again, to go on from its checkpoint.",
        footer = "  job:retry 42")
public final class JobRetryCommand extends CliCommand {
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
