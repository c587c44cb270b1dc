package dev.dataflow.cli.internal.render;

import dev.dataflow.Progress;
import dev.dataflow.job.Job;
import dev.dataflow.job.RejectionSummary;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Prints what {@code job:show --details} adds: where a job's time went, and why it rejected rows. */
public final class JobDetails {
    private static final int LONGEST_BAR = 20;

    private JobDetails() {}

    public static void printTimes(Job job, CommandTerminal terminal) {
        if (job.progress() == null) {
            return;
        }
        List<Progress.Part> parts = job.progress().parts();
        long longest = parts.stream().mapToLong(Progress.Part::millis).max().orElse(0);
        TextTable table = new TextTable("STAGE", "NAME", "ROWS", "REJECTED", "TIME", "").toTheRight(2, 3, 4);
        for (Progress.Part part : parts) {
            table.row(
                    part.kind().name().toLowerCase(Locale.ROOT),
                    DisplayText.shortened(part.name(), 40),
                    DisplayText.number(part.items()),
                    part.rejected() == 0 ? null : DisplayText.number(part.rejected()),
                    DisplayText.duration(Duration.ofMillis(part.millis())),
                    new StyledText(
                            "#".repeat((int) (LONGEST_BAR * part.millis() / Math.max(1, longest))),
                            StyledText.Style.CYAN));
        }
        terminal.print("");
        terminal.printStyled(StyledText.bold("Where the time went"), job.attempt() > 1 ? ", in its last attempt" : "");
        terminal.print(table);
    }

    public static void printReasons(RejectionSummary summary, CommandTerminal terminal) {
        if (summary.groups().isEmpty()) {
            return;
        }
        TextTable table = new TextTable("ROWS", "STAGE", "REASON").toTheRight(0);
        for (RejectionSummary.Group group : summary.groups()) {
            table.row(
                    (summary.isEstimate() ? "~" : "") + DisplayText.number(group.count()),
                    DisplayText.shortened(group.stage(), 30),
                    JobView.oneLine(group.reason()));
        }
        terminal.print("");
        terminal.printStyled(
                StyledText.bold("Why rows were rejected"),
                summary.isEstimate() ? ", from a sample of " + DisplayText.number(summary.examined()) : "");
        terminal.print(table);
    }
}
