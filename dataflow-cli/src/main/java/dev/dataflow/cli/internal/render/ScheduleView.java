package dev.dataflow.cli.internal.render;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Schedule;
import java.util.List;
import java.util.stream.Collectors;

/** Prints schedules for the commands. Their times are shown in their own zones. */
public final class ScheduleView {

    private ScheduleView() {}

    /** @param event what has just happened to the schedule */
    public static ExitCode show(CommandSession session, Schedule schedule, String event) {
        return session.show(JobJson.of(schedule), terminal -> {
            terminal.print("Schedule %s(%s): %s"
                    .formatted(schedule.id() == 0 ? "" : schedule.id() + " ", schedule.type(), event));
            terminal.print(fields(schedule));
        });
    }

    public static TextTable table(List<Schedule> schedules) {
        TextTable table = new TextTable("ID", "LABEL", "TYPE", "FREQUENCY", "ZONE", "STATUS", "LAST RUN", "NEXT RUN");
        for (Schedule schedule : schedules) {
            table.row(
                    schedule.id(),
                    schedule.label(),
                    schedule.type(),
                    schedule.frequency(),
                    schedule.zone(),
                    status(schedule),
                    DisplayText.time(schedule.lastRun(), schedule.zone()),
                    schedule.enabled() ? DisplayText.timeAndDistance(schedule.nextRun(), schedule.zone()) : null);
        }
        return table;
    }

    private static TextTable fields(Schedule schedule) {
        String nextRuns = schedule.nextRuns().stream()
                .map(slot -> DisplayText.timeAndDistance(slot, schedule.zone()))
                .collect(Collectors.joining("\n"));
        return new TextTable()
                .field("  Label", schedule.label().equals(schedule.type()) ? null : schedule.label())
                .field("  Options", schedule.options().equals("{}") ? null : schedule.options())
                .field("  Frequency", schedule.frequency())
                .field("  Zone", schedule.zone())
                .field("  Missed slots", meaning(schedule.missed()))
                .field("  Status", status(schedule))
                .field("  Last run", DisplayText.timeAndDistance(schedule.lastRun(), schedule.zone()))
                .field("  Next runs", schedule.enabled() ? nextRuns : null);
    }

    private static String status(Schedule schedule) {
        return schedule.enabled() ? "enabled" : "disabled";
    }

    private static String meaning(Schedule.Missed missed) {
        return switch (missed) {
            case ONCE -> "one job stands for them";
            case SKIP -> "skipped";
            case ALL -> "each gets its job";
        };
    }
}
