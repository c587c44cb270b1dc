package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

/** Prints a shell completion script. Picocli's own completes no name with a colon, at which Bash splits words. */
@Command(
        name = "dataflow:completion",
        description = "Print a completion script for Bash or Zsh.",
        footer = {"  dataflow:completion shop > ~/.shop-completion", "  source ~/.shop-completion"})
final class CompletionCommand extends BuiltInCommand {
    /** Nothing that a shell would expand gets into the script. */
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w.:/-]+");

    private static final String SCRIPT = """
            if [ -n "${ZSH_VERSION:-}" ]; then autoload -U +X bashcompinit && bashcompinit; fi
            %1$s() {
                local line=${COMP_LINE:0:$COMP_POINT}
                local current=${line##* } before=${line%% *} words=
                local command=${before#* } previous=${before##* }
                if [ "$before" = "$previous" ]; then
                    words='%3$s'
                else
                    case "${command%%%% *} $previous $current" in
            %4$s
                    esac
                fi
                COMPREPLY=($(compgen -W "$words" -- "$current"))
                if [ -z "${ZSH_VERSION:-}" ] && [[ $current == *:* && $COMP_WORDBREAKS == *:* ]]; then
                    COMPREPLY=("${COMPREPLY[@]#"${current%%:*}:"}")
                fi
            }
            complete -o default -F %1$s %2$s
            """;

    private final Map<String, CliCommand> commands;

    @Parameters(paramLabel = "PROGRAM", description = "The script by which you start the application.")
    private String program = "";

    CompletionCommand(Map<String, CliCommand> commands) {
        this.commands = commands;
    }

    @Override
    protected ExitCode execute(CommandSession session) {
        if (!PLAIN_WORD.matcher(program).matches()) {
            throw new UsageException(
                    "'%s' is not one plain word. Name the script that starts the application.".formatted(program));
        }
        List<String> types = session.types().names();
        String script = SCRIPT.formatted(
                "_dataflow_" + program.replaceAll("\\W", "_"),
                program,
                words(commands.keySet()),
                commands.keySet().stream()
                        .filter(PLAIN_WORD.asMatchPredicate())
                        .flatMap(name -> cases(name, types))
                        .collect(Collectors.joining("\n")));
        return session.show(Map.of("script", script), terminal -> script.lines().forEach(terminal::print));
    }

    /** Each matches the command, the word before the cursor's, and that word. */
    private Stream<String> cases(String name, List<String> types) {
        CommandSpec spec = CommandSpec.forAnnotatedObject(commands.get(name));
        List<String> cases = new ArrayList<>();
        cases.add(when("'%s '*' -'*".formatted(name), spec.optionsMap().keySet()));
        for (OptionSpec option : spec.options()) {
            Iterable<String> values = option.paramLabel().equals("TYPE") ? types : option.completionCandidates();
            if (values != null && PLAIN_WORD.matcher(option.longestName()).matches()) {
                cases.add(when("'%s %s '*".formatted(name, option.longestName()), values));
            }
        }
        if (spec.positionalParameters().stream()
                .anyMatch(first -> first.paramLabel().equals("TYPE"))) {
            cases.add(when("'%1$s %1$s '*".formatted(name), types));
        }
        return cases.stream();
    }

    private static String when(String pattern, Iterable<String> candidates) {
        return "            %s) words='%s' ;;".formatted(pattern, words(candidates));
    }

    private static String words(Iterable<String> candidates) {
        return StreamSupport.stream(candidates.spliterator(), false)
                .filter(PLAIN_WORD.asMatchPredicate())
                .collect(Collectors.joining(" "));
    }
}
