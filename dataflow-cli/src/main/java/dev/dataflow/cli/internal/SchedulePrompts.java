package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.TimeArguments;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.job.internal.RegisteredType;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a person for what a new schedule lacks. A wrong answer is explained and asked for again. */
record SchedulePrompts(CommandSession session, CommandTerminal terminal) {

    ScheduleRequest complete(ScheduleRequest given) throws IOException {
        DataflowTypes types = session.types();
        RegisteredType type = given.type() == null
                ? terminal.ask("Type (" + String.join(", ", types.names()) + ")", types::get)
                : types.get(given.type());
        // Someone who gave both essentials on the command line has chosen the defaults for the rest.
        boolean guided = given.type() == null || given.frequency() == null;
        String options = askOptions(type, given.options() == null ? "" : given.options(), guided);
        String frequency = given.frequency() == null ? askFrequency(type, options) : given.frequency();
        String firstRun = guided && given.firstRun() == null ? askFirstRun() : given.firstRun();
        String label = guided && given.label() == null
                ? terminal.ask("Label [" + type.label() + "]", answer -> answer.isEmpty() ? type.label() : answer)
                : given.label();
        return new ScheduleRequest(
                type.name(), frequency, label, options, firstRun, given.zone(), given.missed(), given.enabled());
    }

    private String askOptions(RegisteredType type, String given, boolean guided) throws IOException {
        while (true) {
            Map<String, @Nullable Object> options = PlainJson.readOptions(given);
            List<OptionInfo> missing = type.options().stream()
                    .filter(option -> options.get(option.name()) == null)
                    .filter(option -> option.required()
                            || (guided && given.isEmpty() && option.options().isEmpty()))
                    .toList();
            for (OptionInfo option : missing) {
                String answer = terminal.ask(question(option), text -> answer(option, text));
                options.put(option.name(), answer.isEmpty() ? null : answer);
            }
            try {
                return type.canonical(PlainJson.write(options));
            } catch (UsageException e) {
                // The fault may lie in what the command line gave, which no answer can mend.
                if (missing.isEmpty() || !given.isEmpty()) {
                    throw e;
                }
                terminal.note("  " + e.getMessage());
            }
        }
    }

    private String askFrequency(RegisteredType type, String options) throws IOException {
        return terminal.ask("Frequency (such as 15 minutes, every weekday at 06:30, or cron)", answer -> {
            session.schedules().preview(ScheduleRequest.of(type.name(), answer).withOptions(options));
            return answer;
        });
    }

    private @Nullable String askFirstRun() throws IOException {
        Optional<String> firstRun = terminal.ask("First run (such as 2030-03-31T06:30) [now]", answer -> {
            if (answer.isEmpty() || answer.equals("now")) {
                return Optional.empty();
            }
            TimeArguments.parse(answer, ZoneOffset.UTC);
            return Optional.of(answer);
        });
        return firstRun.orElse(null);
    }

    private static String question(OptionInfo option) {
        String kind = option.choices().isEmpty() ? option.kind() : String.join(", ", option.choices());
        String fallback =
                option.defaultValue() == null || option.defaultValue().isEmpty() ? "none" : option.defaultValue();
        return "Option %s (%s)%s".formatted(option.name(), kind, option.required() ? "" : " [" + fallback + "]");
    }

    private static String answer(OptionInfo option, String text) {
        if (text.isEmpty() && option.required()) {
            throw new UsageException("This option is required.");
        }
        return text;
    }
}
