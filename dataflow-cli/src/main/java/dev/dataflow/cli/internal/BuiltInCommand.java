package dev.dataflow.cli.internal;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;

/** The base of Dataflow's own commands, which also prompt, draw progress and print in colour. */
abstract class BuiltInCommand extends CliCommand {
    @Override
    protected final ExitCode run(Session session) throws Exception {
        return execute(session.bean(CommandSession.class));
    }

    protected abstract ExitCode execute(CommandSession session) throws Exception;
}
