package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.RunWatcher;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.RunSummary;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that run queued jobs: until nothing is due, or until stopped. */
final class WorkerCommands {
    private WorkerCommands() {}

    /** The command {@code run-pending}, which runs everything that is due, and then ends. */
    @Command(
            name = "run-pending",
            description = "Run what is due: schedules, queued jobs and the jobs of dead workers.",
            footer = {
                "  * * * * *  java -jar /srv/shop.jar run-pending",
                "With nothing to do it prints nothing, so cron sends no mail."
            })
    static final class RunPending extends BuiltInCommand {
        @Mixin
        private ConcurrencyFlag concurrency = new ConcurrencyFlag();

        @Override
        protected ExitCode execute(CommandSession session) throws InterruptedException {
            session.onJobEvent(event -> {
                // A partition's notices are repeated by its job.
                if ((event instanceof JobEvent.Ended || event instanceof JobEvent.Held)
                        && event.job().parentId() == null
                        && !session.wantsJson()) {
                    printNotices(event.job(), session.terminal());
                }
            });
            RunSummary summary = RunWatcher.during(
                    session, jobs -> concurrency.value().map(jobs::runPending).orElseGet(jobs::runPending));
            Map<String, Long> counts = new LinkedHashMap<>();
            counts.put("created", summary.created());
            counts.put("completed", summary.completed());
            counts.put("failed", summary.failed());
            counts.put("held", summary.held());
            session.show(counts, terminal -> print(summary, terminal));
            return CommandSession.exitCode(summary.failed() > 0, summary.held() > 0, summary.withRejections() > 0);
        }

        private static void printNotices(Job job, CommandTerminal terminal) {
            job.notices().forEach(notice -> terminal.note("Job %d (%s): %s".formatted(job.id(), job.type(), notice)));
        }

        private static void print(RunSummary summary, CommandTerminal terminal) {
            if (summary.created() + summary.completed() + summary.failed() + summary.held() > 0) {
                String rejected = " (" + DisplayText.number(summary.withRejections()) + " with rejected rows)";
                terminal.print("%s created, %s completed%s, %s failed%s."
                        .formatted(
                                DisplayText.count(summary.created(), "job"),
                                DisplayText.number(summary.completed()),
                                summary.withRejections() == 0 ? "" : rejected,
                                DisplayText.number(summary.failed()),
                                summary.held() == 0 ? "" : ", " + DisplayText.number(summary.held()) + " held"));
            } else if (terminal.isInteractive()) {
                terminal.print("Nothing is due.");
            }
        }
    }

    /** The command {@code worker}, which runs jobs until the process is stopped. */
    @Command(
            name = "worker",
            description = {"Run jobs as they fall due, until stopped.", "SIGTERM or Ctrl-C hands the running jobs back."
            },
            footer = "  worker --concurrency 2 --verbose")
    static final class Work extends BuiltInCommand {
        @Mixin
        private ConcurrencyFlag concurrency = new ConcurrencyFlag();

        @Override
        protected ExitCode execute(CommandSession session) {
            Optional<Integer> atATime = concurrency.value();
            Jobs jobs = session.jobs();
            if (session.terminal().isInteractive()) {
                session.terminal().note("Waiting for jobs. Ctrl-C stops; --verbose shows each job.");
            }
            atATime.ifPresentOrElse(jobs::work, jobs::work);
            return session.show(Map.of(), terminal -> {});
        }
    }

    /** The flag that says how many jobs a process runs at a time. */
    static final class ConcurrencyFlag {
        @Option(names = "--concurrency", paramLabel = "N", description = "How many jobs run at a time.")
        private @Nullable Integer jobs;

        Optional<Integer> value() {
            if (jobs != null && jobs < 1) {
                throw new UsageException("--concurrency %d would run nothing. Give 1 or more.".formatted(jobs));
            }
            return Optional.ofNullable(jobs);
        }
    }
}
