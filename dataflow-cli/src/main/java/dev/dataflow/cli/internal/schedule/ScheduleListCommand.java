package dev.dataflow.cli.internal.schedule;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.ScheduleView;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Schedule;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "schedule:list",
        description = "List the schedules and their next runs.",
        footer = "  schedule:list --json")
public final class ScheduleListCommand extends CliCommand {

    @Override
    protected ExitCode run(Session session) {
        List<Schedule> schedules = session.schedules().list();
        return session.show(schedules.stream().map(JobJson::of).toList(), terminal -> {
            if (schedules.isEmpty()) {
                terminal.print("No schedules. schedule:add adds one.");
            } else {
                terminal.print(ScheduleView.table(schedules));
            }
        });
    }
}
