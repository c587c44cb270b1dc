package dev.dataflow.cli.internal;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.RunWatcher;
import dev.dataflow.job.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that cancel, retry, replay and delete recorded jobs. */
final class JobUpkeepCommands {
    private JobUpkeepCommands() {}

    /** The command {@code job:cancel}, which cancels a pending job, or stops a running one. */
    @Command(
            name = "job:cancel",
            description = "Cancel a pending job, stop a running one, or discard a held one.",
            footer = "  job:cancel 42")
    static final class Cancel extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The job's id.")
        private long id;

        @Override
        protected ExitCode execute(CommandSession session) {
            Job job = session.jobs().cancel(id);
            if (job.status() == Job.Status.RUNNING) {
                session.terminal().note("Its worker has been asked to stop it, and has not done so yet.");
            }
            return JobView.show(session, job);
        }
    }

    /** The command {@code job:retry}, which queues a failed or cancelled job again. */
    @Command(
            name = "job:retry",
            description = "Queue a failed or cancelled job again, to go on from its checkpoint.",
            footer = "  job:retry 42")
    static final class Retry extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The job's id.")
        private long id;

        @Option(names = "--from-start", description = "Forget its checkpoint. The rows that it has written stay.")
        private boolean fromStart;

        @Override
        protected ExitCode execute(CommandSession session) {
            return JobView.show(
                    session,
                    fromStart
                            ? session.jobs().retryFromStart(id)
                            : session.jobs().retry(id));
        }
    }

    /** The command {@code job:replay}, which runs a job's rejected rows again. */
    @Command(
            name = "job:replay",
            description = "Run a job's rejected rows again, now, as a new job.",
            footer = {"  job:rejections 42 --to rejected.csv", "  job:replay 42 --from rejected.csv"})
    static final class Replay extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The id of the job that rejected them.")
        private long id;

        @Option(
                names = "--from",
                paramLabel = "FILE",
                description = "The corrected rows, as job:rejections exported them.")
        private @Nullable Path from;

        @Override
        protected ExitCode execute(CommandSession session) throws InterruptedException {
            return JobView.showOutcome(
                    session,
                    RunWatcher.during(
                            session, jobs -> from == null ? jobs.replay(id) : jobs.replay(id, from.toAbsolutePath())));
        }
    }

    /** The command {@code job:cleanup}, which deletes old jobs. */
    @Command(
            name = "job:cleanup",
            description = {
                "Delete old jobs, with their logs and rejections.",
                "Each schedule's last job stays, and so does one that can still be approved or undone."
            },
            footer = "  job:cleanup --older-than 30d")
    static final class Cleanup extends BuiltInCommand {
        @Option(
                names = "--older-than",
                required = true,
                paramLabel = "DURATION",
                description = "Jobs that ended longer ago than this, such as 12h or 30d.")
        private Duration olderThan = Duration.ZERO;

        @Option(
                names = "--with-history",
                description = "Also jobs that can still be undone, with their history of rows.")
        private boolean withHistory;

        @Override
        protected ExitCode execute(CommandSession session) {
            long deleted = withHistory
                    ? session.jobs().cleanupWithHistory(olderThan)
                    : session.jobs().cleanup(olderThan);
            return session.show(
                    Map.of("deleted", deleted),
                    terminal -> terminal.print("Deleted " + DisplayText.count(deleted, "job") + "."));
        }
    }
}
