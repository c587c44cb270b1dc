package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.BuiltInCommand;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.RunWatcher;
import dev.dataflow.job.JobRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code execute}, which runs one job in this process, and shows how it ended. */
@Command(
        name = "execute",
        description = "Run a job now, and record it.",
        footer = {
            "  execute import -o from=prices.csv -o table=prices -o key=sku",
            "  execute import '{\"from\": \"prices.csv\", \"table\": \"prices\"}' --dry-run"
        })
public final class ExecuteCommand extends BuiltInCommand {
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
