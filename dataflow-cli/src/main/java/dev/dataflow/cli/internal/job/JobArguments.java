package dev.dataflow.cli.internal.job;

import dev.dataflow.UsageException;
import dev.dataflow.cli.internal.OptionFlags;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.TimeArguments;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command-line arguments that describe a new job: its type, its options, and the zone of its local times. */
final class JobArguments {
    @Parameters(index = "0", paramLabel = "TYPE", description = "The type's name, alias or class name.")
    private String type = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "JSON", description = "Its options, as a JSON object.")
    private @Nullable String json;

    @Mixin
    private OptionFlags flags = new OptionFlags();

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The job's zone, and that of a local time; by default this machine's.")
    private @Nullable ZoneId zone;

    JobRequest request() {
        if (json != null && json.matches("(?s)[\\w.-]+=.*")) {
            throw new UsageException("Put -o before each option: -o %s=...".formatted(json.split("=", 2)[0]));
        }
        JobRequest request = JobRequest.of(type, flags.over(json));
        return zone == null ? request : request.withZone(zone);
    }

    Instant time(String text) {
        return TimeArguments.parse(text, zone == null ? ZoneId.systemDefault() : zone);
    }
}
