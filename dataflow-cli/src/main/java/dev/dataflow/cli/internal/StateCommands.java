package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.TextTable;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Watermarks;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that show, set and remove the watermarks of incremental syncs. */
final class StateCommands {
    private StateCommands() {}

    /** The command {@code state:show}, which prints a watermark. */
    @Command(
            name = "state:show",
            description = "Show the watermark of an incremental sync.",
            footer = "  state:show --schedule-id 1")
    static final class Show extends BuiltInCommand {
        @Mixin
        private StateFlags flags = new StateFlags();

        @Override
        protected ExitCode execute(CommandSession session) {
            return flags.show(session, flags.find(session.watermarks()).orElse(null));
        }
    }

    /** The command {@code state:set}, which sets a watermark. */
    @Command(
            name = "state:set",
            description = "Set a watermark, so that the next job goes on from there.",
            footer = "  state:set --schedule-id 1 2030-03-31T00:00:00Z")
    static final class SetValue extends BuiltInCommand {
        @Parameters(paramLabel = "VALUE", description = "The watermark, spelt as state:show prints it.")
        private String value = "";

        @Mixin
        private StateFlags flags = new StateFlags();

        @Override
        protected ExitCode execute(CommandSession session) {
            return flags.show(session, session.watermarks().set(flags.key(), value));
        }
    }

    /** The command {@code state:reset}, which removes a watermark. */
    @Command(
            name = "state:reset",
            description = "Remove a watermark, so that the next job starts from the beginning.",
            footer = "  state:reset --schedule-id 1")
    static final class Reset extends BuiltInCommand {
        @Mixin
        private StateFlags flags = new StateFlags();

        @Override
        protected ExitCode execute(CommandSession session) {
            Optional<Watermarks.Entry> present = flags.find(session.watermarks());
            if (present.isPresent()) {
                session.watermarks().reset(flags.key());
                session.terminal()
                        .note("The watermark was %s.".formatted(present.get().value()));
            }
            return flags.show(session, null);
        }
    }

    /** The flags that say whose watermark is meant, and how watermarks are shown. */
    static final class StateFlags {
        @Option(names = "--schedule-id", paramLabel = "ID", description = "The watermark of this schedule.")
        private @Nullable Long scheduleId;

        @Option(names = "--type", paramLabel = "TYPE", description = "The watermark of this type's unscheduled jobs.")
        private @Nullable String type;

        @Option(names = "--options", paramLabel = "JSON", description = "With --type: of the jobs with these options.")
        private @Nullable String options;

        @Mixin
        private OptionFlags flags = new OptionFlags();

        Watermarks.Key key() {
            if ((scheduleId == null) == (type == null)) {
                throw new UsageException("Give either --schedule-id or --type.");
            }
            boolean hasOptions = options != null || !flags.isEmpty();
            if (hasOptions && type == null) {
                throw new UsageException("A schedule has one watermark. Leave the options out.");
            }
            return new Watermarks.Key(scheduleId, type, hasOptions ? flags.over(options) : null);
        }

        /** The one watermark that is meant, if it is set. */
        Optional<Watermarks.Entry> find(Watermarks watermarks) {
            List<Watermarks.Entry> states = watermarks.list(key());
            if (states.size() > 1) {
                String each = states.stream()
                        .map(state -> "  " + state.key().options() + " is at " + state.value())
                        .collect(Collectors.joining("\n"));
                throw new UsageException(
                        "%s has a watermark for each of these sets of options. Pick one with --options:\n%s"
                                .formatted(type, each));
            }
            return states.stream().findFirst();
        }

        ExitCode show(CommandSession session, Watermarks.@Nullable Entry state) {
            if (state == null) {
                return session.show(JobJson.of(key(), null), terminal -> terminal.print("No watermark is set."));
            }
            TextTable fields = new TextTable()
                    .field("Watermark", state.value())
                    .field("Options", state.key().options())
                    .field("Set", DisplayText.timeAndDistance(state.updatedAt(), ZoneId.systemDefault()))
                    .field("By", state.jobId() == null ? "hand" : "job " + state.jobId());
            return session.show(JobJson.of(state.key(), state), terminal -> terminal.print(fields));
        }
    }
}
