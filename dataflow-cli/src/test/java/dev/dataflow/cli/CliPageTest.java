package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.cli.internal.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Each command's row in the manual has exactly that command's arguments. */
class CliPageTest {
    private static final Pattern FLAG = Pattern.compile("(?<=`)(--[a-z-]+|-o)(?=[ `])");
    private static final Set<String> COMMON = Set.of("--json", "--connection", "--verbose", "--help");

    static List<String> names() {
        return new Commands(List.of()).names();
    }

    @ParameterizedTest
    @MethodSource("names")
    void aCommandsRowHasItsArguments(String name) throws IOException {
        CommandSpec command = CommandSpec.forAnnotatedObject(new Commands(List.of()).named(name));
        List<String> rows = page().lines()
                .filter(line -> line.startsWith("| `" + name + "` |"))
                .toList();

        assertThat(rows).hasSize(1);
        String arguments = rows.get(0).split(" \\|", -1)[1];
        assertThat(flagsIn(arguments))
                .isEqualTo(command.options().stream()
                        .map(CliPageTest::spelling)
                        .filter(flag -> !COMMON.contains(flag))
                        .collect(Collectors.toSet()));
        assertThat(command.positionalParameters())
                .allSatisfy(it -> assertThat(arguments).contains(it.paramLabel()));
    }

    @Test
    void theFlagsOfEveryCommandAreListedOnce() throws IOException {
        assertThat(flagsIn(page().split("## For every command", -1)[1].split("\n## ", -1)[0]))
                .isEqualTo(COMMON);
        assertThat(CommandSpec.forAnnotatedObject(new Commands(List.of()).named("schedule:list"))
                        .options())
                .map(CliPageTest::spelling)
                .hasSameElementsAs(COMMON);
    }

    private static String spelling(OptionSpec option) {
        return option.shortestName().equals("-o") ? "-o" : option.longestName();
    }

    private static Set<String> flagsIn(String text) {
        return FLAG.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    private static String page() throws IOException {
        return Files.readString(Path.of("../docs/cli.md"));
    }
}
