package dev.dataflow.cli.internal.schedule;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Schedule;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "schedule:remove", description = "Remove a schedule. Its jobs stay.", footer = "  schedule:remove 1")
public final class ScheduleRemoveCommand extends CliCommand {
    @Parameters(paramLabel = "ID", description = "The schedule's id.")
    private long id;

    @Override
    protected ExitCode run(Session session) {
        Schedule removed = session.schedules().remove(id);
        return session.show(
                JobJson.of(removed),
                terminal -> terminal.print("Schedule %d (%s): removed".formatted(id, removed.type())));
    }
}
