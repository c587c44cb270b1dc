package dev.dataflow.cli.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.TextTable;
import dev.dataflow.value.Names;
import dev.dataflow.value.internal.NearestName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

/** Finds and parses the command that a command line names: a built-in one, or one that was added. */
public final class Commands {
    /** Lists the commands. The plain word {@code help} may be the application's own. */
    public static final String HELP = "dataflow:help";

    private static final int MISTYPED_EDITS = 2;

    private final Map<String, CliCommand> byName = new LinkedHashMap<>();

    public Commands(List<? extends CliCommand> added) {
        List<CliCommand> all = new ArrayList<>(List.of(
                new TypeListCommand(),
                new NewJobCommands.Execute(),
                new WorkerCommands.RunPending(),
                new WorkerCommands.Work(),
                new NewJobCommands.Add(),
                new JobReportCommands.Show(),
                new JobReportCommands.ListAll(),
                new JobUpkeepCommands.Cancel(),
                new JobUpkeepCommands.Retry(),
                new JobReportCommands.Rejections(),
                new JobUpkeepCommands.Replay(),
                new ChangeCommands.Changes(),
                new ChangeCommands.Approve(),
                new ChangeCommands.Undo(),
                new ChangeCommands.History(),
                new JobUpkeepCommands.Cleanup(),
                new ScheduleCommands.Add(),
                new ScheduleCommands.ListAll(),
                new ScheduleCommands.ChangeStatus(),
                new ScheduleCommands.Update(),
                new ScheduleCommands.Remove(),
                new ScheduleCommands.RunNow(),
                new StateCommands.Show(),
                new StateCommands.SetValue(),
                new StateCommands.Reset(),
                new FileInspectCommand(),
                new DumpSchemaCommand(),
                new CompletionCommand(byName)));
        all.addAll(added);
        for (CliCommand command : all) {
            String name = command.getClass().getAnnotation(Command.class).name();
            if (byName.put(name, command) != null) {
                throw new DataflowException("Two commands are named '%s'. Rename %s."
                        .formatted(name, command.getClass().getName()));
            }
        }
    }

    public List<String> names() {
        return List.copyOf(byName.keySet());
    }

    /**
     * Whether an application's first argument is meant for us: a command, or a slip in one with a colon in its name. A
     * word near {@code worker} or {@code execute} may well be the application's own.
     */
    public boolean claims(String word) {
        return byName.containsKey(word)
                || word.equals(HELP)
                || (word.contains(":")
                        && NearestName.to(word, names(), MISTYPED_EDITS)
                                .filter(name -> name.contains(":"))
                                .isPresent());
    }

    /** Parses the arguments, of which the first names the command. Help and wrong usage are answered at once. */
    public Invocation parse(List<String> arguments) {
        return parse(arguments, CommandTerminal.ofProcess());
    }

    /** As {@link #parse(List)}, on this terminal in place of the process's. */
    public Invocation parse(List<String> arguments, CommandTerminal terminal) {
        String name = arguments.get(0);
        List<String> rest = arguments.subList(1, arguments.size());
        if (name.equals(HELP)) {
            return rest.isEmpty() || rest.get(0).startsWith("-")
                    ? overview(terminal)
                    : parse(List.of(rest.get(0), "--help"), terminal);
        }
        FailureMessages failures = new FailureMessages(terminal, rest.contains("--json"), false);
        try {
            return new ArgumentParser(named(name)).parse(rest, terminal);
        } catch (UsageException e) {
            return new Invocation.Answered(failures.report(e));
        }
    }

    public CliCommand named(String name) {
        CliCommand command = byName.get(name);
        if (command == null) {
            throw new UsageException("There is no command '%s'. %s%s lists the commands."
                    .formatted(name, Names.hint(name, names()), HELP));
        }
        return command;
    }

    private Invocation overview(CommandTerminal terminal) {
        TextTable table = new TextTable("COMMAND", "WHAT IT DOES");
        byName.forEach((name, command) -> {
            String[] description =
                    command.getClass().getAnnotation(Command.class).description();
            table.row(name, description.length == 0 ? "" : description[0]);
        });
        terminal.print(table);
        terminal.print("");
        terminal.print("COMMAND --help shows its arguments and an example. Any command takes --some.property=value.");
        terminal.flush();
        return new Invocation.Answered(ExitCode.OK);
    }
}
