package dev.dataflow.cli;

import dev.dataflow.cli.internal.CommandSession;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a running command has: the application's beans and the user's terminal. */
public final class Session {
    private final CommandSession session;

    Session(CommandSession session) {
        this.session = session;
    }

    public <T> T bean(Class<T> type) {
        return session.bean(type);
    }

    /** Prints the command's result: with {@code --json} the maps, lists and scalars given, otherwise the text. */
    public ExitCode show(@Nullable Object asJson, Consumer<Terminal> asText) {
        return session.show(asJson, terminal -> asText.accept(new Terminal(terminal)));
    }
}
