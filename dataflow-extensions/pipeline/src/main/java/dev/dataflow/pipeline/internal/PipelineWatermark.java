package dev.dataflow.pipeline.internal;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.SourceObserver;
import dev.dataflow.Watermark;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.pipeline.internal.handlers.Operand;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A pipeline's {@code watermark}: where the first job starts, and what each job leaves for the next. */
final class PipelineWatermark {
    private static final Pattern NAME_OF_TIME = Pattern.compile(
            "(?i:.*(time|timestamp|date|epoch|updated|modified|changed|created|_at|_on|_ts)(_?(ms|millis|utc))?|ts)|.*[a-z](At|On)");
    private static final Pattern ISO_INSTANT = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,}(Z|[+-]\\d\\d:\\d\\d)");

    private final YamlSetting settings;
    private final String start;
    private final Optional<Duration> overlap;
    private final Optional<Boolean> ordered;
    private TextTemplate next = new TextTemplate();

    PipelineWatermark(YamlSetting settings) {
        this.settings = settings;
        this.start = settings.isPresent() ? settings.get("start").text() : "";
        this.overlap = settings.get("overlap").duration();
        Setting order = settings.get("ordered");
        this.ordered = order.isPresent() ? Optional.of(order.flag(false)) : Optional.empty();
        if (settings.isPresent()) {
            settings.scope().job.declareWatermark(this::current);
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
        String value = watermark.get().orElse(start);
        // A job that was held back may have left the start, which need not be a time.
        if (overlap.isEmpty() || value.equals(start)) {
            return value;
        }
        return ISO_INSTANT.matcher(value).matches()
                ? watermark.since(overlap.get()).orElseThrow().toString()
                : watermark.sinceText(overlap.get()).orElseThrow();
    }

    /** Follows the items as soon as they have the fields that it names, so that those filtered later count too. */
    DataflowBuilder<Item> follow(DataflowBuilder<Item> flow, List<String> handlersSoFar, Watermark watermark) {
        Set<String> named = next.fields().map(field -> field.handler).collect(Collectors.toSet());
        if (!named.contains(handlersSoFar.get(handlersSoFar.size() - 1)) || !handlersSoFar.containsAll(named)) {
            return flow;
        }
        return flow.filter(new WatermarkTracker(Operand.of(settings.scope(), next, false), watermark, start))
                .named("watermark");
    }

    /** Says what the watermark follows, or sets a value that depends on no item, and so moves even if there is none. */
    void begin(Watermark watermark) {
        if (!next.hasPlaceholders()) {
            return;
        }
        SourceObserver observer = SourceObserver.of(watermark);
        Optional<ResultPlaceholder> field = next.loneField();
        if (overlap.isPresent()
                || field.filter(it -> NAME_OF_TIME.matcher(it.name()).matches()).isPresent()) {
            observer.numbersAreTimes();
        }
        if (!next.usesItem()) {
            watermark.set(next.text(Item.NONE));
            return;
        }
        String column = field.filter(ResultPlaceholder::isColumnOfSource)
                .map(ResultPlaceholder::name)
                .orElse("");
        observer.follows(column, start);
        // Items that are seen in order may not have been asked for in it. That will do only where no value can change.
        boolean fixed = column.equalsIgnoreCase("id")
                || (settings.scope().readsFile() && next.fields().allMatch(ResultPlaceholder::isColumnOfSource));
        ordered.or(() -> fixed ? Optional.of(true) : Optional.empty()).ifPresent(watermark::readsInOrder);
    }
}
