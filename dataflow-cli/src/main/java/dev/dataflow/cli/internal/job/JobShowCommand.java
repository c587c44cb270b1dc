package dev.dataflow.cli.internal.job;

import dev.dataflow.DataflowException;
import dev.dataflow.Rejection;
import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.BuiltInCommand;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.JobDetails;
import dev.dataflow.cli.internal.render.JobFollower;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.StyledText;
import dev.dataflow.cli.internal.render.TextTable;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.RejectionSummary;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code job:show}, which shows one job, and can follow it to its end. */
@Command(
        name = "job:show",
        description = "Show a job: by its id, or the last of a schedule, of a type or of all.",
        footer = "  job:show --schedule-id 1 --details")
public final class JobShowCommand extends BuiltInCommand {
    private static final int REJECTIONS_AS_TEXT = 10;
    private static final int REJECTIONS_AS_JSON = 1_000;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The same as --job-id.")
    private @Nullable Long bareId;

    @Option(names = "--job-id", paramLabel = "ID", description = "The job's id.")
    private @Nullable Long jobId;

    @Mixin
    private JobFilter filter = new JobFilter();

    @Option(names = "--details", description = "Also its log, where the time went, and why rows were rejected.")
    private boolean details;

    @Option(
            names = {"-f", "--follow"},
            description = "Wait until it ends, showing its log and progress.")
    private boolean follow;

    @Override
    protected ExitCode execute(CommandSession session) throws InterruptedException {
        Job job = follow ? new JobFollower(session.jobs(), session.terminal()).follow(find(session)) : find(session);
        if (!details) {
            return JobView.show(session, job);
        }
        List<LogLine> log = session.jobs().log(job.id());
        RejectionSummary reasons = session.jobs().rejectionSummary(job.id());
        Map<String, @Nullable Object> json = JobJson.of(job);
        if (session.wantsJson()) {
            json.put("rejections", rejections(session, job));
            json.put("rejectionSummary", JobJson.of(reasons));
            json.put("log", log.stream().map(JobJson::of).toList());
        }
        return session.show(json, terminal -> {
            JobView.print(job, terminal);
            JobDetails.printTimes(job, terminal);
            print(log, terminal);
            JobDetails.printReasons(reasons, terminal);
            JobView.printRejections(session, job, REJECTIONS_AS_TEXT);
        });
    }

    private Job find(CommandSession session) {
        Long id = jobId == null ? bareId : jobId;
        if (id == null) {
            return filter.list(JobQuery.newest().withLimit(1), session).stream()
                    .findFirst()
                    .orElseThrow(() -> new DataflowException(
                            filter.isEmpty() ? "There is no job yet." : "There is no such job yet."));
        }
        if (!filter.isEmpty() || (jobId != null && bareId != null)) {
            throw new UsageException(
                    "A job's id says which job to show. Give it once, without --type or --schedule-id.");
        }
        return session.jobs().get(id);
    }

    private static List<?> rejections(CommandSession session, Job job) {
        try (Stream<Rejection> all = session.jobs().rejections(job.id())) {
            return all.limit(REJECTIONS_AS_JSON).map(JobJson::of).toList();
        }
    }

    private static void print(List<LogLine> log, CommandTerminal terminal) {
        TextTable table = new TextTable();
        log.forEach(line -> table.field(DisplayText.time(line.at()) + "  " + line.level(), line.message()));
        terminal.print("");
        terminal.printStyled(log.isEmpty() ? "Its log is empty." : StyledText.bold("Log"));
        terminal.print(table);
    }
}
