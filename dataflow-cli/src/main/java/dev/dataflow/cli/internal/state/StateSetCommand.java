package dev.dataflow.cli.internal.state;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "state:set",
        description = "Set a watermark, so that the next job goes on from there.",
        footer = "  state:set --schedule-id 1 2030-03-31T00:00:00Z")
public final class StateSetCommand extends CliCommand {
    @Parameters(paramLabel = "VALUE", description = "The watermark, spelt as state:show prints it.")
    private String value = "";

    @Mixin
    private StateFlags flags = new StateFlags();

    @Override
    protected ExitCode run(Session session) {
        return flags.show(session, session.watermarks().set(flags.key(), value));
    }
}
