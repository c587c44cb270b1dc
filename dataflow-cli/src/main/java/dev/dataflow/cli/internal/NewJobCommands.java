package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.RunWatcher;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.TimeArguments;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that create a job: to run it now, or to queue it. */
final class NewJobCommands {
    private NewJobCommands() {}

    /** The command {@code execute}, which runs one job in this process, and shows how it ended. */
    @Command(
            name = "execute",
            description = "Run a job now, and record it.",
            footer = {
                "  execute import -o from=prices.csv -o table=prices -o key=sku",
                "  execute import '{\"from\": \"prices.csv\", \"table\": \"prices\"}' --dry-run"
            })
    static final class Execute extends BuiltInCommand {
        @Mixin
        private JobArguments job = new JobArguments();

        @Option(
                names = "--slot",
                paramLabel = "TIME",
                description = "The time that the job stands for, to rerun a past one.")
        private @Nullable String slot;

        @Option(names = "--dry-run", description = "Read and run the steps, show a few results, and write nothing.")
        private boolean dryRun;

        @Option(names = "--limit", paramLabel = "N", description = "Read at most this many items.")
        private @Nullable Long limit;

        @Override
        protected ExitCode execute(CommandSession session) throws InterruptedException {
            JobRequest request = job.request();
            if (slot != null) {
                request = request.withSlot(job.time(slot));
            }
            if (limit != null) {
                request = request.withLimit(limit);
            }
            if (dryRun) {
                request = request.withDryRun();
            }
            JobRequest whole = request;
            return JobView.showOutcome(session, RunWatcher.during(session, jobs -> jobs.execute(whole)));
        }
    }

    /** The command {@code job:add}, which queues one job, or one for each line of a file. */
    @Command(
            name = "job:add",
            description = "Queue a job for run-pending or a worker.",
            footer = {
                "  job:add export -o table=orders -o to=orders.csv --at 2030-03-31T06:30",
                "  job:add import -o table=orders --each files.jsonl"
            })
    static final class Add extends BuiltInCommand {
        @Mixin
        private JobArguments job = new JobArguments();

        @Option(names = "--at", paramLabel = "TIME", description = "When it is due; by default at once.")
        private @Nullable String at;

        @Option(
                names = "--priority",
                paramLabel = "N",
                description = "Of the jobs that are due, the highest runs first.")
        private @Nullable Integer priority;

        @Option(names = "--after", paramLabel = "JOB", description = "A job that must complete first.")
        private @Nullable Long after;

        @Option(
                names = "--each",
                paramLabel = "FILE",
                description = "Queue a job for each line: a JSON object of options, on top of those given here."
                        + " All are queued or none. - is standard input.")
        private @Nullable Path each;

        @Override
        protected ExitCode execute(CommandSession session) {
            JobRequest request = request();
            List<JobRequest> requests =
                    each == null ? List.of(request) : new OptionLines(each).requests(request, session);
            List<Long> ids = session.jobs().addAll(requests);
            String queued = ids.size() == 1 ? "job " + ids.get(0) : DisplayText.count(ids.size(), "job");
            return session.show(Map.of("ids", ids), terminal -> terminal.print("Queued " + queued + "."));
        }

        private JobRequest request() {
            JobRequest request = job.request();
            if (at != null) {
                request = request.withAt(job.time(at));
            }
            if (priority != null) {
                request = request.withPriority(priority);
            }
            return after == null ? request : request.withAfter(after);
        }
    }

    /** The command-line arguments that describe a new job: its type, its options, and the zone of its local times. */
    static final class JobArguments {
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
}
