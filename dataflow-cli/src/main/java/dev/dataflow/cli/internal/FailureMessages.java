package dev.dataflow.cli.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.internal.Causes;
import dev.dataflow.internal.Passwords;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns whatever a command threw into one message and an exit code. */
record FailureMessages(CommandTerminal terminal, boolean json, boolean verbose) {

    ExitCode report(Throwable failure) {
        List<Throwable> chain = Causes.of(failure).toList();
        Optional<Throwable> worded =
                chain.stream().filter(DataflowException.class::isInstance).findFirst();
        String message = Passwords.hide(worded.map(FailureMessages::messageOf).orElseGet(() -> unforeseen(chain)));
        if (json && !terminal.hasPrinted()) {
            terminal.printJson(Map.of("error", message));
        }
        terminal.flush();
        if (verbose) {
            terminal.note(Passwords.hide(Causes.traceOf(failure)).replace("\t", "    "));
        }
        terminal.note(message);
        return worded.orElse(failure) instanceof UsageException ? ExitCode.USAGE : ExitCode.FAILED;
    }

    /** The root cause says what went wrong, and the outermost exception that is not about wiring says with what. */
    private String unforeseen(List<Throwable> chain) {
        String cause = messageOf(chain.get(chain.size() - 1));
        String context = chain.stream()
                .map(FailureMessages::messageOf)
                .filter(text -> !text.startsWith("Error creating bean"))
                .findFirst()
                .orElse(cause);
        String reason = context.contains(cause) ? context : context + ": " + cause;
        return "The command failed: " + reason + (verbose ? "" : "\nAdd --verbose to see where.");
    }

    private static String messageOf(Throwable failure) {
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
