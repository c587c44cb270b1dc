package dev.dataflow.pipeline.internal;

import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Setting;
import dev.dataflow.value.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a pipeline's {@code handlers}, and checks their names and their order. */
final class HandlerList {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ -]*");
    private static final Handler UNKNOWN = new Handler.Steps((flow, name, job) -> flow);

    private static final Set<String> WITHOUT_EFFECTS =
            Set.of("file", "jdbc", "lookup", "filter", "map", "rename", "group", "sql");

    private final Map<String, HandlerType> types;
    final Map<String, Handler> handlers = new LinkedHashMap<>();

    HandlerList(YamlSetting setting, Map<String, HandlerType> types) {
        this.types = types;
        Map<String, Setting> entries = setting.entries();
        if (entries.isEmpty()) {
            setting.problem("A pipeline needs 'handlers:', with at least one handler under it.");
        }
        setting.scope().declare(entries.keySet());

        entries.keySet().forEach(name -> add(name, setting.get(name)));
    }

    private void add(String name, YamlSetting entry) {
        if (PlaceholderScope.RESERVED.contains(name)) {
            entry.problemWithKey("{{ %s }} belongs to the job. Give this handler another name.".formatted(name));
        } else if (!NAME.matcher(name).matches()) {
            entry.problemWithKey("A handler's name holds only letters, digits, hyphens and underscores.");
        }
        Optional<Handler> handler = configure(entry);
        handler.flatMap(this::misplacement).ifPresent(why -> entry.problemWithKey("'%s' %s.".formatted(name, why)));
        String type = entry.get("type").text();
        boolean between = handler.filter(Handler.Sink.class::isInstance).isEmpty()
                && !(handlers.isEmpty() && type.equals("http"));
        if (between && !WITHOUT_EFFECTS.contains(type)) {
            entry.scope().mayChangeData();
        }
        handlers.put(name, handler.orElse(UNKNOWN));
        entry.scope().passed(name, handler.orElse(UNKNOWN));
    }

    private Optional<Handler> configure(YamlSetting entry) {
        String word = entry.get("type").text();
        HandlerType type = types.get(word);
        if (type == null) {
            String hint = Names.hint(word, types.keySet());
            String message = "There is no handler type '%s'. %sThe types are: %s."
                    .formatted(entry.scope().properties.hide(word), hint, String.join(", ", types.keySet()));
            entry.get("type").problem(message);
            entry.passOver();
            return Optional.empty();
        }
        YamlSetting settings = entry.get(word);
        return settings.checked(() -> type.configure(settings, handlers.isEmpty()));
    }

    private Optional<String> misplacement(Handler handler) {
        if (handlers.isEmpty() != handler instanceof Handler.Source) {
            return Optional.of(
                    handlers.isEmpty()
                            ? "cannot come first, because it reads nothing. Put a source such as http, file or jdbc before it"
                            : "is a source, and can only come first");
        }
        for (Map.Entry<String, Handler> earlier : handlers.entrySet()) {
            Handler before = earlier.getValue();
            if (before instanceof Handler.Sink && !(handler instanceof Handler.Sink)) {
                return Optional.of("cannot follow '%1$s', because handlers that write come last. Move it above '%1$s'"
                        .formatted(earlier.getKey()));
            }
            boolean reads =
                    before instanceof Handler.Source || before instanceof Handler.Reread || before.equals(UNKNOWN);
            if (handler instanceof Handler.Reread && !reads) {
                return Optional.of(
                        "takes the source's results as a whole. Move it above '%s'".formatted(earlier.getKey()));
            }
        }
        return Optional.empty();
    }
}
