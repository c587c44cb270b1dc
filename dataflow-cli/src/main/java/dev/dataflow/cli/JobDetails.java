package dev.dataflow.cli;

import dev.dataflow.Progress;
import dev.dataflow.job.Job;
import dev.dataflow.job.RejectionSummary;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Where a job's time went, and why it rejected rows. */
final class JobDetails {
    private static final int LONGEST_BAR = 20;

    private JobDetails() {}

    static void printTimes(Job job, Terminal terminal) {
        if (job.progress() == null) {
            return;
        }
        List<Progress.Part> parts = job.progress().parts();
        long longest = parts.stream().mapToLong(Progress.Part::millis).max().orElse(0);
        Table table = new Table("STAGE", "NAME", "ROWS", "REJECTED", "TIME", "").toTheRight(2, 3, 4);
        for (Progress.Part part : parts) {
            table.row(
                    part.kind().name().toLowerCase(Locale.ROOT),
                    Texts.shortened(part.name(), 40),
                    Texts.number(part.items()),
                    part.rejected() == 0 ? null : Texts.number(part.rejected()),
                    Texts.duration(Duration.ofMillis(part.millis())),
                    new Styled(
                            "#".repeat((int) (LONGEST_BAR * part.millis() / Math.max(1, longest))), Styled.Style.CYAN));
        }
        terminal.print("");
        terminal.printStyled(Styled.bold("Where the time went"), job.attempt() > 1 ? ", in its last attempt" : "");
        terminal.print(table);
    }

    static void printReasons(RejectionSummary summary, Terminal terminal) {
        if (summary.groups().isEmpty()) {
            return;
        }
        Table table = new Table("ROWS", "STAGE", "REASON").toTheRight(0);
        for (RejectionSummary.Group group : summary.groups()) {
            table.row(
                    (summary.isEstimate() ? "~" : "") + Texts.number(group.count()),
                    Texts.shortened(group.stage(), 30),
                    JobView.oneLine(group.reason()));
        }
        terminal.print("");
        terminal.printStyled(
                Styled.bold("Why rows were rejected"),
                summary.isEstimate() ? ", from a sample of " + Texts.number(summary.examined()) : "");
        terminal.print(table);
    }
}
