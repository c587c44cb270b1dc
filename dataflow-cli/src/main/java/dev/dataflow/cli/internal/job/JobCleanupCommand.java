package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.DisplayText;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "job:cleanup",
        description = {"Delete old jobs, with their logs and rejections.", "Each schedule's last job stays."},
        footer = "  job:cleanup --older-than 30d")
public final class JobCleanupCommand extends CliCommand {
    @Option(
            names = "--older-than",
            required = true,
            paramLabel = "DURATION",
            description = "Jobs that ended longer ago than this, such as 12h or 30d.")
    private Duration olderThan = Duration.ZERO;

    @Override
    protected ExitCode run(Session session) {
        long deleted = session.jobs().cleanup(olderThan);
        return session.show(
                Map.of("deleted", deleted),
                terminal -> terminal.print("Deleted " + DisplayText.count(deleted, "job") + "."));
    }
}
