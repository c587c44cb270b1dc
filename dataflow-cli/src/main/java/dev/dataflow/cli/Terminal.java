package dev.dataflow.cli;

import dev.dataflow.cli.internal.render.CommandTerminal;

/** Where a command prints. Control characters are spelt out, so that data cannot move the cursor or forge a line. */
public final class Terminal {
    private final CommandTerminal terminal;

    Terminal(CommandTerminal terminal) {
        this.terminal = terminal;
    }

    /** Prints one line of the result, on standard output. */
    public void print(String line) {
        terminal.print(line);
    }

    public void print(Table table) {
        terminal.print(table.layout);
    }

    /** Tells the user something that is not the result, on standard error. */
    public void note(String text) {
        terminal.note(text);
    }
}
