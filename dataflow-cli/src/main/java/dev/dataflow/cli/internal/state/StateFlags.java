package dev.dataflow.cli.internal.state;

import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.Table;
import dev.dataflow.cli.internal.OptionFlags;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Watermarks;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say whose watermark is meant, and how watermarks are shown. */
final class StateFlags {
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
            throw new UsageException(
                    "%s has a watermark for each of these sets of options. Pick one with --options:\n%s"
                            .formatted(
                                    type,
                                    states.stream()
                                            .map(state -> "  " + state.key().options() + " is at " + state.value())
                                            .collect(Collectors.joining("\n"))));
        }
        return states.stream().findFirst();
    }

    ExitCode show(Session session, Watermarks.@Nullable Entry state) {
        if (state == null) {
            return session.show(JobJson.of(key(), null), terminal -> terminal.print("No watermark is set."));
        }
        Table fields = new Table()
                .field("Watermark", state.value())
                .field("Options", state.key().options())
                .field("Set", DisplayText.timeAndDistance(state.updatedAt(), ZoneId.systemDefault()))
                .field("By", state.jobId() == null ? "hand" : "job " + state.jobId());
        return session.show(JobJson.of(state.key(), state), terminal -> terminal.print(fields));
    }
}
