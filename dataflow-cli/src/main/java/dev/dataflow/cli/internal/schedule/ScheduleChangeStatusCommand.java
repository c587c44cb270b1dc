package dev.dataflow.cli.internal.schedule;

import dev.dataflow.UsageException;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.ScheduleView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "schedule:change-status",
        description = "Pause or resume a schedule.",
        footer = "  schedule:change-status 1 --disable")
public final class ScheduleChangeStatusCommand extends CliCommand {
    @Parameters(paramLabel = "ID", description = "The schedule's id.")
    private long id;

    @Option(names = "--enable", description = "Resume it. The slots of the pause count as missed.")
    private boolean enable;

    @Option(names = "--disable", description = "Pause it.")
    private boolean disable;

    @Override
    protected ExitCode run(Session session) {
        if (enable == disable) {
            throw new UsageException("Give either --enable or --disable.");
        }
        return ScheduleView.show(session, session.schedules().setEnabled(id, enable), enable ? "enabled" : "disabled");
    }
}
