package dev.dataflow.cli.internal.schedule;

import dev.dataflow.UsageException;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.ScheduleView;
import dev.dataflow.job.ScheduleRequest;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "schedule:add",
        description = {"Add a schedule.", "On a terminal, it asks for what is missing."},
        footer = "  schedule:add --type import --frequency 'every weekday at 06:30' -o from=prices.csv -o table=prices")
public final class ScheduleAddCommand extends CliCommand {
    @Mixin
    private ScheduleFlags flags = new ScheduleFlags();

    @Override
    protected ExitCode run(Session session) throws IOException {
        ScheduleRequest request = flags.request("{}");
        if (session.terminal().isInteractive()) {
            request = new SchedulePrompts(session).complete(request);
        } else if (request.type() == null || request.frequency() == null) {
            throw new UsageException("schedule:add needs %s. See schedule:add --help."
                    .formatted(request.type() == null ? "--type and --frequency" : "--frequency"));
        }
        return flags.dryRun()
                ? ScheduleView.show(session, session.schedules().preview(request), "a dry run, not stored")
                : ScheduleView.show(session, session.schedules().add(request), "added");
    }
}
