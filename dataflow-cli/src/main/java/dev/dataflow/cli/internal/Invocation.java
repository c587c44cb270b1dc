package dev.dataflow.cli.internal;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.job.JobEvent;
import java.util.Optional;
import java.util.function.Consumer;

/** A parsed command line: either answered already, or ready to run once the application has started. */
public sealed interface Invocation {

    /** The application's services. Each is made when a command first asks for it, so a command pays only for its own. */
    interface Beans {
        <T> T get(Class<T> type);

        /** Passes on the events of the jobs that this process runs from now on. Without them, no bar is drawn. */
        default void onJobEvent(Consumer<JobEvent> listener) {}
    }

    /** Help or a complaint has been printed, and the application need not start. */
    record Answered(ExitCode exitCode) implements Invocation {}

    /** A command with its arguments, waiting for the application. */
    record Ready(String name, CommonFlags flags, CommandTerminal terminal) implements Invocation {

        public Optional<String> connection() {
            return Optional.ofNullable(flags.connection);
        }

        public boolean verbose() {
            return flags.verbose;
        }

        /** Runs the command. Whatever goes wrong is printed, not thrown. */
        public ExitCode run(Beans beans) {
            try {
                ExitCode code = flags.work.run(new CommandSession(beans, terminal, flags.json));
                // A full disk behind "dump-schema > file" must not look like success.
                return terminal.flush() ? code : ExitCode.FAILED;
            } catch (Exception | LinkageError e) {
                return report(e);
            }
        }

        /** Prints why the command, or the start of its application, failed. */
        public ExitCode report(Throwable failure) {
            return new FailureMessages(terminal, flags.json, flags.verbose).report(failure);
        }
    }
}
