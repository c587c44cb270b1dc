package dev.dataflow.cli.internal.render;

import dev.dataflow.UsageException;
import dev.dataflow.job.internal.PlainJson;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A command's standard streams: results, notes, prompts and the progress bar. It spells out control characters. */
public final class CommandTerminal {
    private final PrintWriter out;
    private final PrintWriter err;
    private final BufferedReader in;
    private final TerminalCapabilities capabilities;
    private boolean printed;

    public CommandTerminal(PrintWriter out, PrintWriter err, BufferedReader in, TerminalCapabilities capabilities) {
        this.out = out;
        this.err = err;
        this.in = in;
        this.capabilities = capabilities;
    }

    /** This process's streams, in UTF-8 whatever the locale. */
    public static CommandTerminal ofProcess() {
        return new CommandTerminal(
                new PrintWriter(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8.newDecoder())),
                TerminalCapabilities.ofProcess());
    }

    /** Prints one line of the result. */
    public void print(String line) {
        printed = true;
        out.println(DisplayText.harmless(line));
    }

    public void print(TextTable table) {
        printed = true;
        table.lines(capabilities.colour()).forEach(out::println);
    }

    /** Prints one line of the result from its pieces, of which some may be {@link StyledText}. */
    public void printStyled(Object... pieces) {
        printed = true;
        out.println(Arrays.stream(pieces)
                .map(piece -> StyledText.of(piece).render(capabilities.colour()))
                .collect(Collectors.joining()));
    }

    /** Replaces the passing line at the bottom. The cursor stays at its start, so that other output writes over it. */
    void redraw(String line) {
        err.print("\r" + line + "\u001b[K\r");
        err.flush();
    }

    public TerminalCapabilities capabilities() {
        return capabilities;
    }

    /** Tells the user something that is not the result. */
    public void note(String text) {
        out.flush();
        text.lines()
                .forEach(line -> err.println(DisplayText.harmless(line) + (capabilities.redraws() ? "\u001b[K" : "")));
        err.flush();
    }

    public void printJson(@Nullable Object value) {
        print(PlainJson.write(value));
    }

    /** Prints an array of any length, an element to a line. */
    public void printJsonArray(Iterator<?> elements) {
        if (!elements.hasNext()) {
            print("[]");
        }
        for (String opening = "["; elements.hasNext(); opening = " ") {
            String element = PlainJson.write(elements.next());
            print(opening + element + (elements.hasNext() ? "," : "]"));
        }
    }

    /** Asks until the check accepts the answer, and returns what the check made of it. */
    public <T> T ask(String question, Function<String, T> check) throws IOException {
        while (true) {
            err.print(DisplayText.harmless(question) + ": ");
            err.flush();
            String answer = in.readLine();
            if (answer == null) {
                err.println();
                throw new UsageException("The input ended before the last answer, so nothing was changed.");
            }
            try {
                return check.apply(answer.strip());
            } catch (UsageException e) {
                note("  " + e.getMessage());
            }
        }
    }

    public BufferedReader input() {
        return in;
    }

    public boolean isInteractive() {
        return capabilities.prompts();
    }

    public boolean hasPrinted() {
        return printed;
    }

    /** Returns whether all of the result could be written. */
    public boolean flush() {
        return !out.checkError();
    }
}
