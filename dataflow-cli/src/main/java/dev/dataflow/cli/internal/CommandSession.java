package dev.dataflow.cli.internal;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.Invocation.Beans;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.DataflowTypes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The beans and the terminal of a running command, with what only the built-in commands use. */
public record CommandSession(Beans beans, CommandTerminal terminal, boolean wantsJson) {

    public <T> T bean(Class<T> type) {
        return type == CommandSession.class ? type.cast(this) : beans.get(type);
    }

    public ExitCode show(@Nullable Object asJson, Consumer<CommandTerminal> asText) {
        if (wantsJson) {
            terminal.printJson(asJson);
        } else {
            asText.accept(terminal);
        }
        return ExitCode.OK;
    }

    public void onJobEvent(Consumer<JobEvent> listener) {
        beans.onJobEvent(listener);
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

    public static ExitCode exitCode(boolean failed, boolean held, boolean rejected) {
        if (failed || held) {
            return failed ? ExitCode.FAILED : ExitCode.HELD;
        }
        return rejected ? ExitCode.REJECTIONS : ExitCode.OK;
    }
}
