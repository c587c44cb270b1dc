package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.job.Jobs;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "worker",
        description = {"Run jobs as they fall due, until stopped.", "SIGTERM or Ctrl-C hands the running jobs back."},
        footer = "  worker --concurrency 2 --verbose")
public final class WorkerCommand extends CliCommand {
    @Mixin
    private ConcurrencyFlag concurrency = new ConcurrencyFlag();

    @Override
    protected ExitCode run(Session session) {
        Optional<Integer> atATime = concurrency.value();
        Jobs jobs = session.jobs();
        if (session.terminal().isInteractive()) {
            session.terminal().note("Waiting for jobs. Ctrl-C stops; --verbose shows each job.");
        }
        atATime.ifPresentOrElse(jobs::work, jobs::work);
        return session.show(Map.of(), terminal -> {});
    }
}
