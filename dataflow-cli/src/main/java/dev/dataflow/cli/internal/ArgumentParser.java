package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.job.TimeArguments;
import dev.dataflow.job.internal.DurationText;
import dev.dataflow.value.Names;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Gives one command its arguments, and words picocli's complaints for the user. */
final class ArgumentParser {
    private static final char UNDECODABLE = '\uFFFD';

    private final CommandLine parser;

    ArgumentParser(CliCommand command) {

        this.parser = new CommandLine(command)
                // "@daily" is a frequency, not a file of arguments.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, text -> convert(text, DurationText::parse))
                .registerConverter(ZoneId.class, text -> convert(text, TimeArguments::zone));
    }

    /** Prints the help if that is asked for. */
    Invocation parse(List<String> arguments, CommandTerminal terminal) {
        arguments.forEach(ArgumentParser::refuseUndecodable);
        try {
            parser.parseArgs(arguments.toArray(String[]::new));
        } catch (ParameterException e) {
            throw new UsageException("%s See %s --help.".formatted(explain(e), parser.getCommandName()), e);
        }
        CommonFlags flags =
                (CommonFlags) Objects.requireNonNull(parser.getMixins().get(CommonFlags.MIXIN));
        if (flags.help) {
            parser.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(terminal::print);
            terminal.flush();
            return new Invocation.Answered(ExitCode.OK);
        }
        return new Invocation.Ready(parser.getCommandName(), flags, terminal);
    }

    private String explain(ParameterException e) {
        if (!(e instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            String message = String.valueOf(e.getMessage());
            return message.endsWith(".") ? message : message + ".";
        }
        String argument = unmatched.getUnmatched().get(0);
        if (!argument.startsWith("-")) {
            return "'%s' is one argument too many. Put a value with spaces in quotes.".formatted(argument);
        }
        String flag = argument.split("=", 2)[0];
        String hint = Names.hint(flag, parser.getCommandSpec().optionsMap().keySet());
        if (hint.isEmpty() && parser.getCommandSpec().findOption('o') != null) {
            hint = "A type's option is given as -o %s=VALUE.".formatted(flag.replaceFirst("^-+", ""));
        }
        return "%s does not take %s. %s"
                .formatted(parser.getCommandName(), flag, hint)
                .strip();
    }

    /** The JVM decodes arguments by the locale, and under cron's replaces every accent. Storing that would bend it. */
    private static void refuseUndecodable(String argument) {
        if (argument.indexOf(UNDECODABLE) >= 0) {
            throw new UsageException(
                    "The argument '%s' has characters that this locale cannot read. Set LC_ALL=C.UTF-8."
                            .formatted(argument));
        }
    }

    private static <T> T convert(String text, Function<String, T> conversion) {
        try {
            return conversion.apply(text);
        } catch (UsageException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
