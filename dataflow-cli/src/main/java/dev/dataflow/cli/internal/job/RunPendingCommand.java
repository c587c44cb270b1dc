package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.Terminal;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.RunWatcher;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.RunSummary;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "run-pending",
        description = "Run what is due: schedules, queued jobs and the jobs of dead workers.",
        footer = {
            "  * * * * *  java -jar /srv/shop.jar run-pending",
            "With nothing to do it prints nothing, so cron sends no mail."
        })
public final class RunPendingCommand extends CliCommand {
    @Mixin
    private ConcurrencyFlag concurrency = new ConcurrencyFlag();

    @Override
    protected ExitCode run(Session session) throws InterruptedException {
        session.onJobEvent(event -> {
            // A partition's notices are repeated by its job.
            if (event instanceof JobEvent.Ended && event.job().parentId() == null && !session.wantsJson()) {
                printNotices(event.job(), session.terminal());
            }
        });
        RunSummary summary = RunWatcher.during(
                session, jobs -> concurrency.value().map(jobs::runPending).orElseGet(jobs::runPending));
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("created", summary.created());
        counts.put("completed", summary.completed());
        counts.put("failed", summary.failed());
        session.show(counts, terminal -> print(summary, terminal));
        return ExitCode.of(summary.failed() > 0, summary.withRejections() > 0);
    }

    private static void printNotices(Job job, Terminal terminal) {
        job.notices().forEach(notice -> terminal.note("Job %d (%s): %s".formatted(job.id(), job.type(), notice)));
    }

    private static void print(RunSummary summary, Terminal terminal) {
        if (summary.created() + summary.completed() + summary.failed() > 0) {
            terminal.print("%s created, %s completed%s, %s failed."
                    .formatted(
                            DisplayText.count(summary.created(), "job"),
                            DisplayText.number(summary.completed()),
                            summary.withRejections() == 0
                                    ? ""
                                    : " (" + DisplayText.number(summary.withRejections()) + " with rejected rows)",
                            DisplayText.number(summary.failed())));
        } else if (terminal.isInteractive()) {
            terminal.print("Nothing is due.");
        }
    }
}
