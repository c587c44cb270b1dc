package dev.dataflow.pipeline;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Watermark;
import dev.dataflow.handler.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A pipeline's {@code watermark}: where the first job starts, and what each job leaves for the next. */
final class Increment {
    private final YamlSetting settings;
    private final String start;
    private final Optional<Duration> overlap;
    private Text next = new Text(List.of());

    Increment(YamlSetting settings) {
        this.settings = settings;
        this.start = settings.isPresent() ? settings.get("start").text() : "";
        this.overlap = settings.get("overlap").duration();
        if (settings.isPresent()) {
            settings.scope().job().declareWatermark(this::current);
        }
    }

    /** Called after the handlers were read, since it may name any of them. */
    void readNext() {
        if (settings.isPresent()) {
            next = settings.get("next").template();
            if (!next.hasPlaceholders()) {
                settings.get("next")
                        .problem(
                                "'next' would never move. Name a field, as in \"{{ orders.updated_at }}\", or \"{{ slot }}\".");
            }
        }
    }

    private String current(Watermark watermark) {
        // A resumed job may have left the start, which need not be an instant.
        return overlap.isPresent() && !watermark.get().equals(Optional.of(start))
                ? watermark.since(overlap.get()).map(Instant::toString).orElse(start)
                : watermark.get().orElse(start);
    }

    /** Follows the items as soon as they have the fields that it names, so that those filtered later count too. */
    DataflowBuilder<Item> follow(DataflowBuilder<Item> flow, List<String> handlersSoFar, Watermark watermark) {
        Set<String> named = next.fields().map(Field::handler).collect(Collectors.toSet());
        if (!named.contains(handlersSoFar.get(handlersSoFar.size() - 1)) || !handlersSoFar.containsAll(named)) {
            return flow;
        }
        Scope scope = settings.scope();
        return flow.filter(new HighestValue(Operand.of(scope, next, false), watermark, start, scope::run))
                .named("watermark");
    }

    /** Sets a value that depends on no item, and so moves even if there is none. */
    void begin(Watermark watermark) {
        if (next.hasPlaceholders() && !next.usesItem()) {
            watermark.set(next.text(Item.NONE));
        }
    }
}
