package dev.dataflow.cli.internal;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.TextTable;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.job.TypeInfo;
import dev.dataflow.job.internal.RegisteredType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command {@code type:list}, which lists the dataflow types and their options. */
@Command(name = "type:list", description = "List the dataflow types and their options.", footer = "  type:list import")
final class TypeListCommand extends BuiltInCommand {
    @Parameters(arity = "0..1", paramLabel = "TYPE", description = "Only this type.")
    private @Nullable String only;

    @Override
    protected ExitCode execute(CommandSession session) {
        List<TypeInfo> types = only == null
                ? session.types().all().stream().map(RegisteredType::info).toList()
                : List.of(session.types().get(only).info());
        return session.show(types.stream().map(JobJson::of).toList(), terminal -> {
            if (types.isEmpty()) {
                terminal.print("There are no types. Declare a bean that implements DataflowType.");
            }
            types.forEach(type -> print(type, terminal));
        });
    }

    private static void print(TypeInfo type, CommandTerminal terminal) {
        if (terminal.hasPrinted()) {
            terminal.print("");
        }
        terminal.print(type.name()
                + (type.aliases().isEmpty() ? "" : " (also " + String.join(", ", type.aliases()) + ")")
                + (type.label().equals(type.name()) ? "" : ": " + type.label()));
        TextTable table = new TextTable();
        addRows(table, "  ", type.options());
        terminal.print(table);
    }

    private static void addRows(TextTable table, String prefix, List<OptionInfo> options) {
        for (OptionInfo option : options) {
            if (option.kind().equals("group")) {
                addRows(table, prefix + option.name() + ".", option.options());
            } else {
                String kind = option.kind().replace("choice", String.join("|", option.choices()));
                table.row(prefix + option.name(), kind, need(option));
            }
        }
    }

    private static String need(OptionInfo option) {
        if (option.required()) {
            return "required";
        }
        String fallback = option.defaultValue();
        return fallback == null || fallback.isEmpty() ? "" : "default: " + fallback;
    }
}
