package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.BuiltInCommand;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.job.JobRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code job:add}, which queues one job, or one for each line of a file. */
@Command(
        name = "job:add",
        description = "Queue a job for run-pending or a worker.",
        footer = {
            "  job:add export -o table=orders -o to=orders.csv --at 2030-03-31T06:30",
            "  job:add import -o table=orders --each files.jsonl"
        })
public final class JobAddCommand extends BuiltInCommand {
    @Mixin
    private JobArguments job = new JobArguments();

    @Option(names = "--at", paramLabel = "TIME", description = "When it is due; by default at once.")
    private @Nullable String at;

    @Option(names = "--priority", paramLabel = "N", description = "Of the jobs that are due, the highest runs first.")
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
        List<JobRequest> requests = each == null ? List.of(request) : new OptionLines(each).requests(request, session);
        List<Long> ids = session.jobs().addAll(requests);
        return session.show(
                Map.of("ids", ids),
                terminal -> terminal.print("Queued "
                        + (ids.size() == 1 ? "job " + ids.get(0) : DisplayText.count(ids.size(), "job")) + "."));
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
