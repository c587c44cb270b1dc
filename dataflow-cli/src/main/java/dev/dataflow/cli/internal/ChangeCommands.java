package dev.dataflow.cli.internal;

import dev.dataflow.RowChange;
import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.ChangeView;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.RunWatcher;
import dev.dataflow.job.JobJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that show, approve and undo what jobs do to tables. */
final class ChangeCommands {
    private ChangeCommands() {}

    /** The command {@code job:changes}, which lists or exports a job's changes. */
    @Command(
            name = "job:changes",
            description = "List the rows that a job has changed, or that a held job or a dry run would.",
            footer = "  job:changes 42 --to changes.csv")
    static final class Changes extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The job's id.")
        private long id;

        @Option(
                names = "--to",
                paramLabel = "FILE",
                description = "Write them to this file, in the format of its ending.")
        private @Nullable Path to;

        @Override
        protected ExitCode execute(CommandSession session) {
            if (to != null) {
                long exported = session.jobs().exportChanges(id, to.toAbsolutePath());
                if (!session.wantsJson()) {
                    session.terminal().print("Wrote %s to %s.".formatted(DisplayText.count(exported, "change"), to));
                    return ExitCode.OK;
                }
            }
            new ChangeView(session).print(id, session.jobs().changes(id));
            return ExitCode.OK;
        }
    }

    /** The command {@code job:approve}, which applies a held job's changes. */
    @Command(
            name = "job:approve",
            description = "Apply a held job's changes, now.",
            footer = {"  job:changes 42", "  job:approve 42"})
    static final class Approve extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The held job's id.")
        private long id;

        @Override
        protected ExitCode execute(CommandSession session) throws InterruptedException {
            return JobView.showOutcome(session, RunWatcher.during(session, jobs -> jobs.approve(id)));
        }
    }

    /** The command {@code job:undo}, which reverses a job's changes. */
    @Command(
            name = "job:undo",
            description = {
                "Reverse a job's changes, now, as a new job.",
                "A row that has changed since is rejected, and stays as it is."
            },
            footer = "  job:undo 42 --dry-run")
    static final class Undo extends BuiltInCommand {
        @Parameters(paramLabel = "ID", description = "The id of the job to undo.")
        private long id;

        @Option(names = "--dry-run", description = "Work out the changes, for job:changes, and write nothing.")
        private boolean dryRun;

        @Override
        protected ExitCode execute(CommandSession session) throws InterruptedException {
            return JobView.showOutcome(
                    session, RunWatcher.during(session, jobs -> dryRun ? jobs.undoDryRun(id) : jobs.undo(id)));
        }
    }

    /** The command {@code row:history}, which lists what jobs have done to one row. */
    @Command(
            name = "row:history",
            description = {
                "List which job, file and line gave a row each value, newest first.",
                "--connection names the table's database, if that is not the job store's."
            },
            footer = "  row:history products sku=A-1")
    static final class History extends BuiltInCommand {
        @Parameters(index = "0", paramLabel = "TABLE", description = "The table's name.")
        private String table = "";

        @Parameters(
                index = "1..*",
                arity = "1..*",
                paramLabel = "COLUMN=VALUE",
                description = "The row, by each column of a key.")
        private List<String> assignments = new ArrayList<>();

        @Override
        protected ExitCode execute(CommandSession session) {
            Map<String, String> row = new LinkedHashMap<>();
            for (String assignment : assignments) {
                String[] parts = assignment.split("=", 2);
                if (parts.length < 2 || parts[0].isBlank() || row.put(parts[0].strip(), parts[1]) != null) {
                    throw new UsageException("'%s' does not help to name one row. Give each column once, as in sku=A-1."
                            .formatted(assignment));
                }
            }
            List<RowChange> changes = session.jobs().rowHistory(table, row);
            return session.show(changes.stream().map(JobJson::of).toList(), terminal -> {
                if (changes.isEmpty()) {
                    terminal.print("No job has kept a change of this row.");
                } else {
                    terminal.print(ChangeView.history(changes));
                }
            });
        }
    }
}
