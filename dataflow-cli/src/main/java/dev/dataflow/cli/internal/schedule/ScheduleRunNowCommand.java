package dev.dataflow.cli.internal.schedule;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.JobView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "schedule:run-now",
        description = {"Queue a job of a schedule now.", "run-pending or a worker runs it. The slots stay as they are."
        },
        footer = "  schedule:run-now 1")
public final class ScheduleRunNowCommand extends CliCommand {
    @Parameters(paramLabel = "ID", description = "The schedule's id.")
    private long id;

    @Override
    protected ExitCode run(Session session) {
        return JobView.show(session, session.jobs().get(session.schedules().runNow(id)));
    }
}
