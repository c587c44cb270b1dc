package dev.dataflow.cli.internal.schedule;

import dev.dataflow.cli.internal.OptionFlags;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.ScheduleRequest;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that {@code schedule:add} and {@code schedule:update} share. */
final class ScheduleFlags {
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

    boolean dryRun() {
        return dryRun;
    }

    /** @param present the options that {@code -o} changes, unless {@code --options} replaces them */
    ScheduleRequest request(String present) {
        String json = flags.isEmpty() ? options : flags.over(options == null ? present : options);
        return new ScheduleRequest(type, frequency, label, json, firstRun, zone, missed, enabled);
    }
}
