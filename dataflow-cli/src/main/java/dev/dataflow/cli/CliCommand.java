package dev.dataflow.cli;

import dev.dataflow.cli.internal.CommonFlags;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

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
    @Mixin(name = CommonFlags.MIXIN)
    final CommonFlags commonFlags = new CommonFlags(session -> run(new Session(session)));

    /** Does the work. A {@link dev.dataflow.UsageException} ends the command with 2, any other exception with 1. */
    protected abstract ExitCode run(Session session) throws Exception;
}
