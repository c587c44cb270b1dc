package dev.dataflow.cli.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Rejection;
import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.JobDetails;
import dev.dataflow.cli.internal.render.JobFollower;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.RejectionSummary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that list and show jobs and their rejections. */
final class JobReportCommands {
    private JobReportCommands() {}

    /** The command {@code job:show}, which shows one job, and can follow it to its end. */
    @Command(
            name = "job:show",
            description = "Show a job: by its id, or the last of a schedule, of a type or of all.",
            footer = "  job:show --schedule-id 1 --details")
    static final class Show extends BuiltInCommand {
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
            Job job =
                    follow ? new JobFollower(session.jobs(), session.terminal()).follow(find(session)) : find(session);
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
                JobDetails.print(job, log, reasons, terminal);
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
    }

    /** The command {@code job:list}, which lists jobs, newest first. */
    @Command(
            name = "job:list",
            description = "List jobs, newest first.",
            footer = "  job:list --status failed --limit 5")
    static final class ListAll extends BuiltInCommand {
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
            List<Job> jobs = filter.list(new JobQuery(status, null, null, parentId, beforeId, limit), session);
            return session.show(jobs.stream().map(JobJson::of).toList(), terminal -> {
                if (jobs.isEmpty()) {
                    terminal.print("No jobs.");
                } else {
                    terminal.print(JobView.table(jobs));
                }
            });
        }
    }

    /** The command {@code job:rejections}, which lists or exports a job's rejected rows. */
    @Command(
            name = "job:rejections",
            description = "List a job's rejected rows, or export them to be corrected.",
            footer = {"  job:rejections 42 --to rejected.csv", "  job:replay 42 --from rejected.csv"})
    static final class Rejections extends BuiltInCommand {
        /** Columns are aligned a page at a time, so that a million rejections need no more memory than a few. */
        private static final int PAGE = 1_000;

        @Parameters(paramLabel = "ID", description = "The job's id.")
        private long id;

        @Option(names = "--to", paramLabel = "FILE", description = "Write them, with their reasons, to this CSV file.")
        private @Nullable Path to;

        @Override
        protected ExitCode execute(CommandSession session) {
            CommandTerminal terminal = session.terminal();
            if (to != null) {
                long exported = session.jobs().exportRejections(id, to.toAbsolutePath());
                if (!session.wantsJson()) {
                    terminal.print("Wrote %s to %s.".formatted(DisplayText.count(exported, "rejection"), to));
                    terminal.print("Correct them there, then: job:replay %d --from %s".formatted(id, to));
                    return ExitCode.OK;
                }
            }
            try (Stream<Rejection> rejections = session.jobs().rejections(id)) {
                if (session.wantsJson()) {
                    terminal.printJsonArray(rejections.map(JobJson::of).iterator());
                } else {
                    print(rejections.iterator(), terminal);
                }
            }
            return ExitCode.OK;
        }

        private void print(Iterator<Rejection> rejections, CommandTerminal terminal) {
            if (!rejections.hasNext()) {
                terminal.print("Job %d has no rejections.".formatted(id));
            }
            while (rejections.hasNext() && terminal.flush()) {
                List<Rejection> page = new ArrayList<>();
                while (page.size() < PAGE && rejections.hasNext()) {
                    page.add(rejections.next());
                }
                terminal.print(JobView.table(page, true));
            }
        }
    }

    /** The flags that pick jobs by their type or schedule. */
    static final class JobFilter {
        @Option(names = "--type", paramLabel = "TYPE", description = "Of this type.")
        private @Nullable String type;

        @Option(names = "--schedule-id", paramLabel = "ID", description = "Of this schedule.")
        private @Nullable Long scheduleId;

        boolean isEmpty() {
            return type == null && scheduleId == null;
        }

        /**
         * The jobs that match. Jobs outlive their type and their schedule, so a name or an id is refused as unknown only
         * when no job has it.
         */
        List<Job> list(JobQuery query, CommandSession session) {
            JobQuery ofType = type == null ? query : query.withType(type);
            List<Job> jobs = session.jobs().list(scheduleId == null ? ofType : ofType.withScheduleId(scheduleId));
            if (!jobs.isEmpty()) {
                return jobs;
            }
            if (type != null && !hasJobs(JobQuery.newest().withType(type), session)) {
                session.types().get(type);
            }
            if (scheduleId != null && !hasJobs(JobQuery.newest().withScheduleId(scheduleId), session)) {
                session.schedules().get(scheduleId);
            }
            return jobs;
        }

        private static boolean hasJobs(JobQuery query, CommandSession session) {
            return session.jobs().last(query).isPresent();
        }
    }
}
