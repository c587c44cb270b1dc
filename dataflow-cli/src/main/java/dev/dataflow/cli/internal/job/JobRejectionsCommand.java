package dev.dataflow.cli.internal.job;

import dev.dataflow.Rejection;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.BuiltInCommand;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.job.JobJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code job:rejections}, which lists or exports a job's rejected rows. */
@Command(
        name = "job:rejections",
        description = "List a job's rejected rows, or export them to be corrected.",
        footer = {"  job:rejections 42 --to rejected.csv", "  job:replay 42 --from rejected.csv"})
public final class JobRejectionsCommand extends BuiltInCommand {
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
