package dev.dataflow.cli.internal.state;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.job.Watermarks;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "state:reset",
        description = "Remove a watermark, so that the next job starts from the beginning.",
        footer = "  state:reset --schedule-id 1")
public final class StateResetCommand extends CliCommand {
    @Mixin
    private StateFlags flags = new StateFlags();

    @Override
    protected ExitCode run(Session session) {
        Optional<Watermarks.Entry> present = flags.find(session.watermarks());
        if (present.isPresent()) {
            session.watermarks().reset(flags.key());
            session.terminal()
                    .note("The watermark was %s.".formatted(present.get().value()));
        }
        return flags.show(session, null);
    }
}
