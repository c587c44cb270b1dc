package dev.dataflow.cli.internal.render;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** Whether the terminal, if there is one, allows prompts, colour and a progress bar. */
public record TerminalCapabilities(boolean prompts, boolean colour, boolean redraws) {
    /** A file, a pipe or cron's mail. */
    public static final TerminalCapabilities NONE = new TerminalCapabilities(false, false, false);

    public static TerminalCapabilities ofProcess() {
        return isTerminal(System.console()) ? ofTerminal(System.getenv(), errorsGoThereToo()) : NONE;
    }

    public static TerminalCapabilities ofTerminal(Map<String, String> environment, boolean withErrors) {
        boolean escapes = !environment.getOrDefault("TERM", "dumb").equals("dumb");
        return new TerminalCapabilities(
                true, escapes && environment.getOrDefault("NO_COLOR", "").isEmpty(), escapes && withErrors);
    }

    /** Asks the terminal, which takes a moment. */
    static int width() {
        return CommandSpec.create().usageMessage().autoWidth(true).width();
    }

    private static boolean isTerminal(@Nullable Console console) {
        try {
            // From Java 22 a redirected process may have a console too, and this method tells the two apart.
            return console != null
                    && (Runtime.version().feature() < 22
                            || (Boolean) Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    /** A console speaks for standard input and output only, and a bar must not end up in {@code 2>run.log}. */
    private static boolean errorsGoThereToo() {
        try {
            return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
        } catch (IOException e) {
            return false;
        }
    }
}
