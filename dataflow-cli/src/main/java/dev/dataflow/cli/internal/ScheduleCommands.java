package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.ScheduleView;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that add, list, change and remove schedules. */
final class ScheduleCommands {
    private ScheduleCommands() {}

    /** The command {@code schedule:add}, which adds a schedule. */
    @Command(
            name = "schedule:add",
            description = {"Add a schedule.", "On a terminal, it asks for what is missing."},
            footer =
                    "  schedule:add --type import --frequency 'every weekday at 06:30' -o from=prices.csv -o table=prices")
    static final class Add extends BuiltInCommand {
        @Mixin
        private ScheduleFlags flags = new ScheduleFlags();

        @Override
        protected ExitCode execute(CommandSession session) throws IOException {
            ScheduleRequest request = flags.request("{}");
            if (session.terminal().isInteractive()) {
                request = new SchedulePrompts(session, session.terminal()).complete(request);
            } else if (request.type() == null || request.frequency() == null) {
                throw new UsageException("schedule:add needs %s. See schedule:add --help."
                        .formatted(request.type() == null ? "--type and --frequency" : "--frequency"));
            }
            return flags.dryRun
                    ? ScheduleView.show(session, session.schedules().preview(request), "a dry run, not stored")
                    : ScheduleView.show(session, session.schedules().add(request), "added");
        }
    }

    /** The command {@code schedule:list}, which lists the schedules. */
    @Command(
            name = "schedule:list",
            description = "List the schedules and their next runs.",
            footer = "  schedule:list --json")
    static final class ListAll extends BuiltInCommand {

        @Override
        protected ExitCode execute(CommandSession session) {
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

    /** The command {@code schedule:change-status}, which pauses or resumes a schedule. */
    @Command(
            name = "schedule:change-status",
            description = "Pause or resume a schedule.",
            footer = "  schedule:change-status 1 --disable")
    static final class ChangeStatus extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The schedule's id.")
        private long id;

        @Option(names = "--enable", description = "Resume it. The slots of the pause count as missed.")
        private boolean enable;

        @Option(names = "--disable", description = "Pause it.")
        private boolean disable;

        @Override
        protected ExitCode execute(CommandSession session) {
            if (enable == disable) {
                throw new UsageException("Give either --enable or --disable.");
            }
            return ScheduleView.show(
                    session, session.schedules().setEnabled(id, enable), enable ? "enabled" : "disabled");
        }
    }

    /** The command {@code schedule:update}, which changes a schedule's settings. */
    @Command(
            name = "schedule:update",
            description = {
                "Change a schedule.",
                "What is not given stays: -o changes one option, and --options replaces them all."
            },
            footer = "  schedule:update 1 --frequency '30 minutes' -o table=prices")
    static final class Update extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The schedule's id.")
        private long id;

        @Mixin
        private ScheduleFlags flags = new ScheduleFlags();

        @Override
        protected ExitCode execute(CommandSession session) {
            Schedules schedules = session.schedules();
            ScheduleRequest changes = flags.request(schedules.get(id).options());
            if (changes.equals(ScheduleRequest.changes())) {
                throw new UsageException("Nothing to change was given. See schedule:update --help.");
            }
            return flags.dryRun
                    ? ScheduleView.show(session, schedules.preview(id, changes), "a dry run, not stored")
                    : ScheduleView.show(session, schedules.update(id, changes), "updated");
        }
    }

    /** The command {@code schedule:remove}, which removes a schedule. */
    @Command(
            name = "schedule:remove",
            description = "Remove a schedule. Its jobs stay.",
            footer = "  schedule:remove 1")
    static final class Remove extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The schedule's id.")
        private long id;

        @Override
        protected ExitCode execute(CommandSession session) {
            Schedule removed = session.schedules().remove(id);
            return session.show(
                    JobJson.of(removed),
                    terminal -> terminal.print("Schedule %d (%s): removed".formatted(id, removed.type())));
        }
    }

    /** The command {@code schedule:run-now}, which queues a job of a schedule out of turn. */
    @Command(
            name = "schedule:run-now",
            description = {
                "Queue a job of a schedule now.",
                "run-pending or a worker runs it. The slots stay as they are."
            },
            footer = "  schedule:run-now 1")
    static final class RunNow extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The schedule's id.")
        private long id;

        @Override
        protected ExitCode execute(CommandSession session) {
            return JobView.show(session, session.jobs().get(session.schedules().runNow(id)));
        }
    }

    /** The flags that {@code schedule:add} and {@code schedule:update} share. */
    static final class ScheduleFlags {
        @Option(names = "--type", paramLabel = "TYPE", description = "The type of its jobs.")
        private @Nullable String type;

        @Option(
                names = "--frequency",
                paramLabel = "WHEN",
                description = "Such as '15 minutes', '1 month', 'every weekday at 06:30', @daily or '0 3 * * *'.")
        private @Nullable String frequency;

        @Option(names = "--label", paramLabel = "TEXT", description = "A few words for people.")
        private @Nullable String label;

        @Option(names = "--options", paramLabel = "JSON", description = "All of the type's options, as a JSON object.")
        private @Nullable String options;

        @Mixin
        private OptionFlags flags = new OptionFlags();

        @Option(
                names = "--first-run",
                paramLabel = "TIME",
                description = "Where its slots count from, such as 2030-03-31T06:30; by default now.")
        private @Nullable String firstRun;

        @Option(names = "--zone", paramLabel = "ZONE", description = "Its time zone; by default this machine's.")
        private @Nullable ZoneId zone;

        @Option(
                names = "--missed",
                paramLabel = "once|skip|all",
                description = "Slots that passed while nothing ran get one job (the default), none, or one each.")
        private Schedule.@Nullable Missed missed;

        @Option(names = "--enabled", arity = "1", paramLabel = "true|false", description = "Whether it makes jobs.")
        private @Nullable Boolean enabled;

        @Option(names = "--dry-run", description = "Show its next runs, and store nothing.")
        private boolean dryRun;

        /** @param present the options that {@code -o} changes, unless {@code --options} replaces them */
        ScheduleRequest request(String present) {
            String json = flags.isEmpty() ? options : flags.over(options == null ? present : options);
            return new ScheduleRequest(type, frequency, label, json, firstRun, zone, missed, enabled);
        }
    }
}
