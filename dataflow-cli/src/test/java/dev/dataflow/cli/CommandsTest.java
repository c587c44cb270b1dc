package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowException;
import dev.dataflow.cli.internal.Commands;
import dev.dataflow.cli.internal.Invocation;
import dev.dataflow.cli.internal.Invocation.Beans;
import dev.dataflow.cli.internal.OptionFlags;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.TerminalCapabilities;
import dev.dataflow.cli.internal.render.TextTable;
import dev.dataflow.job.internal.PlainJson;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What needs no application: help, wrong usage and failures. The examples module runs the commands on real stores. */
class CommandsTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final Commands commands = new Commands(List.of());

    static List<String> names() {
        return new Commands(List.of()).names();
    }

    @ParameterizedTest
    @MethodSource("names")
    void everyCommandHasHelpWithAnExample(String name) {
        assertThat(parse(name, "--help")).isEqualTo(new Invocation.Answered(ExitCode.OK));

        assertThat(out.toString()).contains("Usage: " + name, "--json", "--connection");
        assertThat(out.toString().split("Example:", 2)[1]).contains(name);
    }

    @Test
    void theOverviewListsEveryCommand() {
        parse(Commands.HELP);

        assertThat(out.toString()).contains(commands.names());
    }

    @ParameterizedTest
    @CsvSource({"execute, true", "job:shwo, true", "workers, false", "help, false", "db:migrate, false", "--help, false"
    })
    void leavesAnApplicationsOwnWordsAlone(String word, boolean ours) {
        assertThat(commands.claims(word)).isEqualTo(ours);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            job:shwo                             | Did you mean 'job:show'?
            job:list --stauts failed             | Did you mean '--status'?
            job:list --status done               | PENDING, RUNNING
            job:cancel                           | Missing required parameter: 'ID'
            job:cancel x                         | 'x' is not a long
            job:cleanup --older-than 30          | '30' is not a duration
            execute import --from=a.csv          | -o from=VALUE
            schedule:add --frequency 15 minutes  | 'minutes' is one argument too many
            schedule:add --zone Europe/Pariss    | Did you mean 'Europe/Paris'?
            schedule:add --label Caf\uFFFD       | LC_ALL
            """)
    void wrongUsageIsAnsweredBeforeTheApplicationStarts(String line, String message) {
        assertThat(parse(line.split(" "))).isEqualTo(new Invocation.Answered(ExitCode.USAGE));

        assertThat(err.toString()).contains(message).hasLineCount(1);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void aFailureIsOneMessageWithoutPasswordsOrEscapes() {
        RuntimeException cause =
                new DataflowException("No answer from jdbc:x://me:s3cr3t@localhost/db?password=s3cr3t&ssl=1 \u001b[2J");

        ExitCode code = runFailing(new IllegalStateException("Error creating bean", cause), "job:list", "--json");

        String message = "No answer from jdbc:x://me:***@localhost/db?password=***&ssl=1 ";
        assertThat(code).isEqualTo(ExitCode.FAILED);
        assertThat(err.toString()).isEqualToIgnoringNewLines(message + "\\u001b[2J");
        assertThat(PlainJson.read(out.toString())).isEqualTo(Map.of("error", message + "\u001b[2J"));
    }

    @Test
    void aStackTraceIsShownOnlyWhenAskedFor() {
        runFailing(new IllegalStateException("odd"), "job:list");
        assertThat(err.toString()).contains("odd", "--verbose").doesNotContain("CommandsTest");

        runFailing(new IllegalStateException("odd"), "job:list", "--verbose");
        assertThat(err.toString()).contains("at dev.dataflow.cli.CommandsTest");
    }

    @Test
    void optionFlagsGoOverTheJson() {
        OptionFlags flags = CommandLine.populateCommand(
                new OptionFlags(), "-o", "read.delimiter=;", "-o", "sql=a=b, c", "--option=table=t");

        assertThat(flags.over("{\"table\":\"s\",\"read\":{\"trim\":false}}"))
                .isEqualTo("{\"table\":\"t\",\"read\":{\"trim\":false,\"delimiter\":\";\"},\"sql\":\"a=b, c\"}");
        assertThatThrownBy(() -> CommandLine.populateCommand(new OptionFlags(), "-o", "key=a", "-o", "key=b")
                        .over(null))
                .hasMessageContaining("given twice");
    }

    @Test
    void tablesAlignWhateverTheirCellsHold() {
        TextTable table = new TextTable("N", "NAME", "NEVER", "NOTE")
                .row(7, "東京", null, "a\nb")
                .row(12, "e\u0301", "", "\u009b");

        assertThat(table.lines(false)).containsExactly(" N  NAME  NOTE", " 7  東京  a\\nb", "12  e\u0301     \\u009b");
    }

    private ExitCode runFailing(RuntimeException failure, String... arguments) {
        return ((Invocation.Ready) parse(arguments)).run(new Beans() {
            @Override
            public <T> T get(Class<T> type) {
                throw failure;
            }
        });
    }

    private Invocation parse(String... arguments) {
        BufferedReader nothing = new BufferedReader(new StringReader(""));
        return commands.parse(
                List.of(arguments),
                new CommandTerminal(new PrintWriter(out), new PrintWriter(err), nothing, TerminalCapabilities.NONE));
    }
}
