package dev.dataflow.cli.internal.render;

import dev.dataflow.Progress;
import dev.dataflow.job.Job;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.RejectionSummary;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Prints what {@code job:show --details} adds: where a job's time went, its log, and why it rejected rows. */
public final class JobDetails {
    private static final int LONGEST_BAR = 20;

    private JobDetails() {}

    public static void print(Job job, List<LogLine> log, RejectionSummary reasons, CommandTerminal terminal) {
        if (job.progress() != null) {
            String attempt = job.attempt() > 1 ? ", in its last attempt" : "";
            section(terminal, times(job.progress().parts()), StyledText.bold("Where the time went"), attempt);
        }
        TextTable lines = new TextTable();
        log.forEach(line -> lines.field(DisplayText.time(line.at()) + "  " + line.level(), line.message()));
        section(terminal, lines, log.isEmpty() ? "Its log is empty." : StyledText.bold("Log"));
        if (!reasons.groups().isEmpty()) {
            String sample = reasons.isEstimate() ? ", from a sample of " + DisplayText.number(reasons.examined()) : "";
            section(terminal, reasons(reasons), StyledText.bold("Why rows were rejected"), sample);
        }
    }

    private static void section(CommandTerminal terminal, TextTable table, Object... heading) {
        terminal.print("");
        terminal.printStyled(heading);
        terminal.print(table);
    }

    private static TextTable times(List<Progress.Part> parts) {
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
        return table;
    }

    private static TextTable reasons(RejectionSummary summary) {
        TextTable table = new TextTable("ROWS", "STAGE", "REASON").toTheRight(0);
        for (RejectionSummary.Group group : summary.groups()) {
            table.row(
                    (summary.isEstimate() ? "~" : "") + DisplayText.number(group.count()),
                    DisplayText.shortened(group.stage(), 30),
                    JobView.oneLine(group.reason()));
        }
        return table;
    }
}
