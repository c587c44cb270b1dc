package dev.dataflow.cli.internal.state;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "state:show",
        description = "Show the watermark of an incremental sync.",
        footer = "  state:show --schedule-id 1")
public final class StateShowCommand extends CliCommand {
    @Mixin
    private StateFlags flags = new StateFlags();

    @Override
    protected ExitCode run(Session session) {
        return flags.show(session, flags.find(session.watermarks()).orElse(null));
    }
}
