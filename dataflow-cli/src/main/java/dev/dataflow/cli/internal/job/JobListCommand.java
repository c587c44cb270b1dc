package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.BuiltInCommand;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.JobQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code job:list}, which lists jobs, newest first. */
@Command(name = "job:list", description = "List jobs, newest first.", footer = "  job:list --status failed --limit 5")
public final class JobListCommand extends BuiltInCommand {
    @Option(names = "--status", paramLabel = "STATUS", description = "One of ${COMPLETION-CANDIDATES}.")
    private Job.@Nullable Status status;

    @Mixin
    private JobFilter filter = new JobFilter();

    @Option(names = "--parent-id", paramLabel = "ID", description = "The partitions of this job.")
    private @Nullable Long parentId;

    @Option(names = "--before", paramLabel = "ID", description = "Older than this job, for the next page.")
    private @Nullable Long beforeId;

    @Option(names = "--limit", paramLabel = "N", description = "At most this many; by default ${DEFAULT-VALUE}.")
    private int limit = JobQuery.newest().limit();

    @Override
    protected ExitCode execute(CommandSession session) {
        JobQuery query = JobQuery.newest().withLimit(limit);
        query = status == null ? query : query.withStatus(status);
        query = parentId == null ? query : query.withParentId(parentId);
        List<Job> jobs = filter.list(beforeId == null ? query : query.withBeforeId(beforeId), session);
        return session.show(jobs.stream().map(JobJson::of).toList(), terminal -> {
            if (jobs.isEmpty()) {
                terminal.print("No jobs.");
            } else {
                terminal.print(JobView.table(jobs));
            }
        });
    }
}
