package dev.dataflow.cli;

import dev.dataflow.cli.internal.Invocation.Beans;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.DataflowTypes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a running command has: the application's beans and the user's terminal. */
public final class Session {
    private final Beans beans;
    private final Terminal terminal;
    private final boolean json;

    public Session(Beans beans, Terminal terminal, boolean json) {
        this.beans = beans;
        this.terminal = terminal;
        this.json = json;
    }

    public <T> T bean(Class<T> type) {
        return beans.get(type);
    }

    /** Prints the command's result: with {@code --json} the maps, lists and scalars given, otherwise the text. */
    public ExitCode show(@Nullable Object asJson, Consumer<Terminal> asText) {
        if (json) {
            terminal.printJson(asJson);
        } else {
            asText.accept(terminal);
        }
        return ExitCode.OK;
    }

    public void onJobEvent(Consumer<JobEvent> listener) {
        beans.onJobEvent(listener);
    }

    public boolean wantsJson() {
        return json;
    }

    public Terminal terminal() {
        return terminal;
    }

    public Jobs jobs() {
        return bean(Jobs.class);
    }

    public Schedules schedules() {
        return bean(Schedules.class);
    }

    public Watermarks watermarks() {
        return bean(Watermarks.class);
    }

    public DataflowTypes types() {
        return bean(DataflowTypes.class);
    }
}
