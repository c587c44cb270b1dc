package dev.dataflow.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * A command. A subclass carries picocli's {@code @Command}, with a name, a description and an example as its footer.
 * It is constructed and given its arguments before the application starts, so that help and wrong usage need no
 * application; it reaches the application's beans through {@link Session#bean}. List its class in {@code
 * META-INF/spring.factories} under {@code dev.dataflow.cli.CliCommand}.
 */
@Command(
        sortOptions = false,
        sortSynopsis = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        descriptionHeading = "%n",
        parameterListHeading = "%n",
        optionListHeading = "%n",
        footerHeading = "%nExample:%n")
public abstract class CliCommand {
    @Option(names = "--json", order = 100, description = "Print the result as one JSON value.")
    public boolean json;

    @Option(
            names = "--connection",
            order = 101,
            paramLabel = "NAME",
            description = "The DataSource bean that holds the job tables.")
    public @Nullable String connection;

    @Option(
            names = {"-v", "--verbose"},
            order = 102,
            description = "Show the application's log, and stack traces.")
    public boolean verbose;

    @Option(
            names = {"-h", "--help"},
            order = 103,
            usageHelp = true,
            description = "Show this help.")
    public boolean help;

    /** Does the work. A {@link dev.dataflow.UsageException} ends the command with 2, any other exception with 1. */
    protected abstract ExitCode run(Session session) throws Exception;

    public final String name() {
        return annotation().name();
    }

    public final String summary() {
        String[] description = annotation().description();
        return description.length == 0 ? "" : description[0];
    }

    private Command annotation() {
        return getClass().getAnnotation(Command.class);
    }

    public final ExitCode execute(Session session) throws Exception {
        return run(session);
    }
}
