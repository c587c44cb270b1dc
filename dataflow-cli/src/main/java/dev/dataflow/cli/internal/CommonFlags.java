package dev.dataflow.cli.internal;

import dev.dataflow.cli.ExitCode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that every command takes. A command hands its work over with them, since its own method is protected. */
public final class CommonFlags {
    public static final String MIXIN = "dataflowCommonFlags";

    @Option(names = "--json", order = 100, description = "Print the result as one JSON value.")
    boolean json;

    @Option(
            names = "--connection",
            order = 101,
            paramLabel = "NAME",
            description = "The DataSource bean that holds the job tables.")
    @Nullable
    String connection;

    @Option(
            names = {"-v", "--verbose"},
            order = 102,
            description = "Show the application's log, and stack traces.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            order = 103,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    final Work work;

    /** What a command does. */
    public interface Work {
        ExitCode run(CommandSession session) throws Exception;
    }

    public CommonFlags(Work work) {
        this.work = work;
    }
}
