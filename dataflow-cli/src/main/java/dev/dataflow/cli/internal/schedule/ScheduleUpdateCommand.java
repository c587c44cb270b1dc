package dev.dataflow.cli.internal.schedule;

import dev.dataflow.UsageException;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.ScheduleView;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "schedule:update",
        description = {
            "Change a schedule.",
            "What is not given stays: -o changes one option, and --options replaces them all."
        },
        footer = "  schedule:update 1 --frequency '30 minutes' -o table=prices")
public final class ScheduleUpdateCommand extends CliCommand {
    @Parameters(paramLabel = "ID", description = "The schedule's id.")
    private long id;

    @Mixin
    private ScheduleFlags flags = new ScheduleFlags();

    @Override
    protected ExitCode run(Session session) {
        Schedules schedules = session.schedules();
        ScheduleRequest changes = flags.request(schedules.get(id).options());
        if (changes.equals(ScheduleRequest.changes())) {
            throw new UsageException("Nothing to change was given. See schedule:update --help.");
        }
        return flags.dryRun()
                ? ScheduleView.show(session, schedules.preview(id, changes), "a dry run, not stored")
                : ScheduleView.show(session, schedules.update(id, changes), "updated");
    }
}
