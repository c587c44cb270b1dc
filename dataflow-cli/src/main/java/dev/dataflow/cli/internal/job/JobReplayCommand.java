package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.RunWatcher;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "job:replay",
        description = "Run a job's rejected rows again, now, as a new job.",
        footer = {"  job:rejections 42 --to rejected.csv", "  job:replay 42 --from rejected.csv"})
public final class JobReplayCommand extends CliCommand {
    @Parameters(paramLabel = "ID", description = "The id of the job that rejected them.")
    private long id;

    @Option(names = "--from", paramLabel = "FILE", description = "The corrected rows, as job:rejections exported them.")
    private @Nullable Path from;

    @Override
    protected ExitCode run(Session session) throws InterruptedException {
        return JobView.showOutcome(
                session,
                RunWatcher.during(
                        session, jobs -> from == null ? jobs.replay(id) : jobs.replay(id, from.toAbsolutePath())));
    }
}
