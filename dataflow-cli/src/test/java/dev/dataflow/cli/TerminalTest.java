package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Progress;
import dev.dataflow.RowCounts;
import dev.dataflow.cli.internal.Commands;
import dev.dataflow.cli.internal.Invocation;
import dev.dataflow.cli.internal.Invocation.Beans;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.cli.internal.render.LiveProgressLine;
import dev.dataflow.cli.internal.render.RowRate;
import dev.dataflow.cli.internal.render.StyledText;
import dev.dataflow.cli.internal.render.TerminalCapabilities;
import dev.dataflow.cli.internal.render.TextTable;
import dev.dataflow.job.Job;
import dev.dataflow.job.internal.DataflowTypes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class TerminalTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void colourAndTheBarNeedATerminalThatWantsThem() {
        assertThat(TerminalCapabilities.ofTerminal(Map.of("TERM", "xterm"), true))
                .isEqualTo(new TerminalCapabilities(true, true, true));
        assertThat(TerminalCapabilities.ofTerminal(Map.of("TERM", "xterm", "NO_COLOR", "1"), true))
                .isEqualTo(new TerminalCapabilities(true, false, true));
        assertThat(TerminalCapabilities.ofTerminal(Map.of("TERM", "xterm"), false))
                .isEqualTo(new TerminalCapabilities(true, true, false));
        assertThat(TerminalCapabilities.ofTerminal(Map.of("TERM", "dumb"), true))
                .isEqualTo(new TerminalCapabilities(true, false, false));
    }

    @Test
    void colourMovesNoColumnAndDataBringsNone() {
        TextTable table = new TextTable("A", "B").row(new StyledText("bad", StyledText.Style.RED), "\u001b[31m");

        assertThat(table.lines(false)).containsExactly("A    B", "bad  \\u001b[31m");
        assertThat(table.lines(true).get(1)).isEqualTo("\u001b[31mbad\u001b[0m  \\u001b[31m");
    }

    @Test
    void theRateAndTheTimeLeftComeFromRecentProgressAlone() {
        RowRate rowRate = new RowRate();
        rowRate.add(0, 0, 0);
        rowRate.add(Duration.ofSeconds(100).toNanos(), 5_000, 0.5);
        assertThat(rowRate.timeLeft()).isEmpty();

        rowRate.add(Duration.ofSeconds(110).toNanos(), 7_500, 0.75);
        assertThat(rowRate.rowsPerSecond()).contains(250.0);
        assertThat(rowRate.timeLeft()).contains(Duration.ofSeconds(10));
    }

    @Test
    void theBarIsDrawnOnATerminalOnlyAndThenErased() {
        try (LiveProgressLine line = new LiveProgressLine(terminal(TerminalCapabilities.NONE))) {
            line.show(running(1_000, 0.1));
        }
        assertThat(err.toString()).isEmpty();

        try (LiveProgressLine line = new LiveProgressLine(terminal(new TerminalCapabilities(true, true, true)))) {
            line.show(running(1_000, 0.1));
            line.show(running(4_200, 0.42));
        }
        assertThat(err.toString())
                .contains("Job 7  42%", "4,200 rows, 3 rejected", "left")
                .endsWith("\r\r\u001b[K\r");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void bashCompletesCommandsFlagsAndTypes() throws Exception {
        Invocation command = new Commands(List.of())
                .parse(List.of("dataflow:completion", "shop"), terminal(TerminalCapabilities.NONE));
        ((Invocation.Ready) command).run(new Beans() {
            @Override
            public <T> T get(Class<T> type) {
                return type.cast(DataflowTypes.of(List.of(new Named("prices"), new Named("it's odd"))));
            }
        });

        assertThat(completed("shop exe")).isEqualTo("execute");
        assertThat(completed("shop job:re")).isEqualTo("retry rejections replay");
        assertThat(completed("shop job:show 1 --fo")).isEqualTo("--follow");
        assertThat(completed("shop job:list --status F")).isEqualTo("FAILED");
        assertThat(completed("shop job:list --type p")).isEqualTo("prices");
        assertThat(completed("shop execute ")).isEqualTo("prices");
    }

    record Named(@Override String name) implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(List.of()).writer(item -> {}).build();
        }
    }

    private String completed(String line) throws IOException {
        String script =
                out + "COMP_WORDBREAKS=' :' COMP_LINE=$1 COMP_POINT=${#1}; _dataflow_shop; echo \"${COMPREPLY[@]}\"";
        Process bash = new ProcessBuilder("bash", "-c", script, "bash", line)
                .redirectErrorStream(true)
                .start();
        return new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    }

    @Test
    void aJobShowsWhatItDidToATableAndRemovedRowsOnlyIfThereAreAny() {
        CommandTerminal terminal = terminal(TerminalCapabilities.NONE);
        JobView.print(running(10, 0.5, null), terminal);
        assertThat(out.toString()).doesNotContain("Table");

        JobView.print(running(10, 0.5, new RowCounts(1_200, 2, 0, 0)), terminal);
        JobView.print(running(10, 0.5, new RowCounts(0, 0, 3, 4)), terminal);

        assertThat(out.toString().lines())
                .filteredOn(line -> line.contains("Table"))
                .map(line -> line.replaceFirst(".*Table\\S* +", ""))
                .containsExactly(
                        "1,200 new, 2 changed, 0 unchanged, 0 removed", "0 new, 0 changed, 3 unchanged, 4 removed");
    }

    private CommandTerminal terminal(TerminalCapabilities screen) {
        return new CommandTerminal(
                new PrintWriter(out), new PrintWriter(err), new BufferedReader(new StringReader("")), screen);
    }

    private static Job running(long read, double share) {
        return running(read, share, null);
    }

    private static Job running(long read, double share, @Nullable RowCounts rows) {
        Instant now = Instant.now();
        return new Job(
                7,
                "load",
                "load",
                "{}",
                Job.Status.RUNNING,
                1,
                0,
                false,
                null,
                null,
                null,
                null,
                null,
                null,
                now,
                now,
                now,
                null,
                now,
                now,
                "w",
                new Counts(read, 0, read - 3, 0, 3),
                rows,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                new Progress(List.of(), share));
    }
}
