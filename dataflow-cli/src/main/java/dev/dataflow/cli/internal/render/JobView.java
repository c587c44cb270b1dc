package dev.dataflow.cli.internal.render;

import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.Rejection;
import dev.dataflow.RowCounts;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints jobs and their rejections for the commands. */
public final class JobView {
    private static final int REJECTIONS_AFTER_A_RUN = 5;
    private static final int OUTPUTS_SHOWN = 20;

    private JobView() {}

    public static ExitCode show(CommandSession session, Job job) {
        return session.show(JobJson.of(job), terminal -> print(job, terminal));
    }

    /** Shows a job that this command ran, and gives its outcome as the exit code. */
    public static ExitCode showOutcome(CommandSession session, Job job) {
        session.show(JobJson.of(job), terminal -> {
            print(job, terminal);
            // After Ctrl-C the job is pending again, and the store is being closed.
            if (job.status().hasEnded()) {
                printRejections(session, job, REJECTIONS_AFTER_A_RUN);
            }
        });
        if (!job.status().hasEnded()) {
            session.terminal()
                    .note("Job %d is back in the queue. run-pending or a worker will go on with it."
                            .formatted(job.id()));
        }
        boolean held = job.status() == Job.Status.HELD;
        return CommandSession.exitCode(
                job.status() != Job.Status.COMPLETED && !held,
                held,
                job.counts().rejected() > 0);
    }

    public static void print(Job job, CommandTerminal terminal) {
        boolean running = job.status() == Job.Status.RUNNING;
        boolean held = job.status() == Job.Status.HELD;
        ZoneId zone = ZoneId.systemDefault();
        terminal.printStyled(
                "Job %d (%s): ".formatted(job.id(), job.type()),
                status(job, ""),
                job.dryRun() ? ", a dry run that wrote nothing" : held ? ", and has written nothing" : "");
        terminal.print(new TextTable()
                .field("  Label", job.label().equals(job.type()) ? null : job.label())
                .field("  Options", job.options().equals("{}") ? null : job.options())
                .field("  Schedule", job.scheduleId())
                .field("  Slot", DisplayText.time(job.scheduledFor()))
                .field("  Part of job", job.parentId())
                .field("  After job", job.afterId())
                .field("  Replay of job", job.replayOf())
                .field("  Undo of job", job.undoOf())
                .field("  Priority", job.priority() == 0 ? null : job.priority())
                .field(
                        "  Due",
                        job.status() == Job.Status.PENDING ? DisplayText.timeAndDistance(job.runAt(), zone) : null)
                .field("  Started", DisplayText.timeAndDistance(job.startedAt(), zone))
                .field("  Took", took(job))
                .field("  Attempt", job.attempt() > 1 ? job.attempt() : null)
                .field("  Worker", running ? job.worker() : null)
                .field("  Heartbeat", running ? DisplayText.timeAndDistance(job.heartbeatAt(), zone) : null)
                .field("  Progress", running ? DisplayText.timeAndDistance(job.progressAt(), zone) : null)
                .field("  Rows", job.startedAt() == null ? null : counts(job.counts()))
                .field(held || job.dryRun() ? "  Would be" : "  Table", job.rows() == null ? null : counts(job.rows()))
                .field("  Source", running ? shareRead(job) : null)
                .field("  On a crash", job.guarantee() == null ? null : meaning(job.guarantee()))
                .field("  Wrote", outputs(job.outputs()))
                .field("  Would write", String.join("\n", job.preview()))
                .field("  Notices", String.join("\n", job.notices()))
                .field(held ? "  Held" : "  Error", job.error())
                .field("  Next", next(job)));
    }

    private static @Nullable String next(Job job) {
        if (job.status() == Job.Status.HELD) {
            return "job:changes %1$d, then job:approve %1$d or job:cancel %1$d".formatted(job.id());
        }
        return job.dryRun() && job.undoOf() != null && job.status() == Job.Status.COMPLETED
                ? "job:changes %d, then job:undo %d".formatted(job.id(), job.undoOf())
                : null;
    }

    public static void printRejections(CommandSession session, Job job, int most) {
        if (job.counts().rejected() == 0) {
            return;
        }
        CommandTerminal terminal = session.terminal();
        try (Stream<Rejection> rejections = session.jobs().rejections(job.id())) {
            terminal.print("");
            terminal.print(table(rejections.limit(most).toList(), false));
        }
        if (job.counts().rejected() > most) {
            terminal.print(
                    "... and %s more.".formatted(DisplayText.number(job.counts().rejected() - most)));
        }
        if (!job.dryRun() && job.undoOf() == null && job.status() != Job.Status.HELD) {
            terminal.print("");
            terminal.print("To correct them: job:rejections %d --to rejected.csv".formatted(job.id()));
        }
    }

    public static TextTable table(List<Rejection> rejections, boolean withItems) {
        TextTable table = new TextTable("ROW", "LINE", "STAGE", "REASON", "ITEM");
        for (Rejection rejection : rejections) {
            table.row(
                    rejection.position(),
                    rejection.line() == 0 ? null : rejection.line(),
                    rejection.stage(),
                    oneLine(rejection.reason()),
                    withItems ? DisplayText.shortened(rejection.item(), 120) : null);
        }
        return table;
    }

    public static TextTable table(List<Job> jobs) {
        TextTable table = new TextTable(
                "ID",
                "TYPE",
                "SCHEDULE",
                "STATUS",
                "STARTED",
                "TOOK",
                "READ",
                "WRITTEN",
                "REJECTED",
                "NOTICES",
                "ERROR");
        table.toTheRight(5, 6, 7, 8);
        for (Job job : jobs) {
            table.row(
                    job.id(),
                    job.type(),
                    job.scheduleId(),
                    status(job, job.dryRun() ? " (dry run)" : ""),
                    DisplayText.time(job.startedAt()),
                    took(job),
                    DisplayText.number(job.counts().read()),
                    DisplayText.number(job.counts().written()),
                    DisplayText.number(job.counts().rejected()),
                    job.notices().isEmpty() ? null : job.notices().size(),
                    DisplayText.shortened(job.error(), 50));
        }
        return table;
    }

    static String oneLine(String reason) {
        return DisplayText.shortened(reason.replaceAll("\\R\\s*", " "), 300);
    }

    private static StyledText status(Job job, String suffix) {
        return new StyledText(
                job.status() + suffix,
                switch (job.status()) {
                    case COMPLETED -> job.counts().rejected() > 0 ? StyledText.Style.YELLOW : StyledText.Style.GREEN;
                    case FAILED -> StyledText.Style.RED;
                    case HELD -> StyledText.Style.YELLOW;
                    case RUNNING -> StyledText.Style.CYAN;
                    case PENDING, CANCELLED -> StyledText.Style.PLAIN;
                });
    }

    private static String outputs(List<String> all) {
        int more = all.size() - OUTPUTS_SHOWN;
        return more <= 0
                ? String.join("\n", all)
                : String.join("\n", all.subList(0, OUTPUTS_SHOWN))
                        + "\n... and %s more, which --json lists.".formatted(DisplayText.number(more));
    }

    private static @Nullable String shareRead(Job job) {
        Double share = job.progress() == null ? null : job.progress().share();
        return share == null ? null : (int) (share * 100) + "% read";
    }

    private static @Nullable String took(Job job) {
        return job.startedAt() == null || job.endedAt() == null
                ? null
                : DisplayText.duration(Duration.between(job.startedAt(), job.endedAt()));
    }

    private static String counts(Counts counts) {
        return "%s read, %s%s written, %s filtered, %s rejected"
                .formatted(
                        DisplayText.number(counts.read()),
                        counts.added() == 0 ? "" : DisplayText.number(counts.added()) + " added, ",
                        DisplayText.number(counts.written()),
                        DisplayText.number(counts.filtered()),
                        DisplayText.number(counts.rejected()));
    }

    private static String counts(RowCounts rows) {
        return "%s new, %s changed, %s unchanged, %s removed"
                .formatted(
                        DisplayText.number(rows.inserted()),
                        DisplayText.number(rows.updated()),
                        DisplayText.number(rows.unchanged()),
                        DisplayText.number(rows.removed()));
    }

    private static String meaning(Guarantee guarantee) {
        return switch (guarantee) {
            case EXACTLY_ONCE -> "resumes, and writes each row exactly once";
            case AT_LEAST_ONCE -> "resumes, and may send its last batch again";
            case ALL_OR_NOTHING -> "starts again; its output is all or nothing";
            case NEVER_RERUN -> "fails, and runs again only on job:retry";
        };
    }
}
