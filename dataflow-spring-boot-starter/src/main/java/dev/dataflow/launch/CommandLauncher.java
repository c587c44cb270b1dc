package dev.dataflow.launch;

import dev.dataflow.cli.internal.Commands;
import dev.dataflow.launch.internal.ApplicationArgs;
import dev.dataflow.launch.internal.CommandListener;
import java.util.List;
import java.util.stream.Stream;

/** Helps the {@code main} of an application that only runs commands. Any other runs them without this class. */
public final class CommandLauncher {

    private CommandLauncher() {}

    /**
     * For the {@code main} of an application that takes no arguments of its own: with these arguments in place of those
     * given, {@code --help} lists the commands and any mistyped command is refused.
     */
    public static String[] commandsOnly(String... args) {
        List<String> words = ApplicationArgs.of(args).words();
        if (words.isEmpty()
                || CommandListener.commands(CommandLauncher.class.getClassLoader())
                        .claims(words.get(0))) {
            return args;
        }
        List<String> topic = words.get(0).equals("help") ? words.subList(1, words.size()) : words;
        return Stream.concat(Stream.of(Commands.HELP), topic.stream()).toArray(String[]::new);
    }
}
