package dev.dataflow.cli.internal.render;

import dev.dataflow.Counts;
import dev.dataflow.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import me.tongfei.progressbar.DefaultProgressBarRenderer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import me.tongfei.progressbar.ProgressState;

/**
 * The progress bar of one job. It gives the library a width and a place to draw, because the library's own terminal
 * would take over Ctrl-C, and the job would then not be handed back.
 */
final class JobProgressBar implements AutoCloseable {
    private static final int STEPS = 1_000;
    private static final int WIDEST = 120;
    private static final int REDRAW_MILLIS = 200;

    final long jobId;

    private final CommandTerminal terminal;
    private final RowRate rowRate = new RowRate();
    private final ProgressBar bar;
    private volatile Words words = new Words("", "", "");

    private record Words(String rows, String left, String rate) {}

    JobProgressBar(Job job, CommandTerminal terminal) {
        this.jobId = job.id();
        this.terminal = terminal;
        int width = Math.min(TerminalCapabilities.width() - 1, WIDEST);
        Instant started = Objects.requireNonNullElse(job.startedAt(), Instant.now());
        long elapsed = Math.max(0, Duration.between(started, Instant.now()).toSeconds());
        this.bar = new ProgressBarBuilder()
                .setTaskName("Job " + job.id())
                .startsFrom(0, Duration.ofSeconds(elapsed))
                .setUpdateIntervalMillis(REDRAW_MILLIS)
                .continuousUpdate()
                .setRenderer(new Renderer())
                .setConsumer(new DelegatingProgressBarConsumer(terminal::redraw, width))
                .build();
    }

    void show(Job job) {
        Counts counts = job.counts();
        Double share = job.progress() == null ? null : job.progress().share();
        rowRate.add(System.nanoTime(), counts.read(), share == null ? Double.NaN : share);
        if (share == null) {
            bar.maxHint(-1).step();
        } else {
            bar.maxHint(STEPS).stepTo((long) (share * STEPS));
        }
        words = new Words(
                DisplayText.count(counts.read(), "row")
                        + (counts.rejected() == 0 ? "" : ", " + DisplayText.number(counts.rejected()) + " rejected"),
                rowRate.timeLeft()
                        .map(left -> DisplayText.roughly(left) + " left")
                        .orElse("?"),
                rowRate.rowsPerSecond().map(JobProgressBar::rate).orElse(""));
    }

    private static String rate(double perSecond) {
        return perSecond >= 10_000
                ? DisplayText.number(Math.round(perSecond / 1_000)) + "k/s"
                : String.format(Locale.ROOT, perSecond < 10 ? "%.1f/s" : "%,.0f/s", perSecond);
    }

    @Override
    public void close() {
        bar.close();
        terminal.redraw("");
    }

    private final class Renderer extends DefaultProgressBarRenderer {
        Renderer() {
            super(ProgressBarStyle.UNICODE_BLOCK, "", 1, true, null, ChronoUnit.SECONDS, true, any -> Optional.empty());
        }

        @Override
        public String render(ProgressState progress, int width) {
            return words.rows.isEmpty() ? "" : super.render(progress, width);
        }

        @Override
        protected String ratio(ProgressState progress) {
            return words.rows;
        }

        @Override
        protected String etaString(ProgressState progress) {
            return words.left;
        }

        @Override
        protected String speed(ProgressState progress) {
            return words.rate;
        }
    }
}
