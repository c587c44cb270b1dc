package dev.dataflow.pipeline.internal;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.Writers;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** A pipeline's file, read and checked. Its handlers hold the state of a run, so it builds one dataflow only. */
final class Pipeline {
    final String label;
    final Optional<ScheduleDeclaration> schedule;
    private final PlaceholderScope scope;

    private final Optional<Integer> rejectionsInARow;
    private final Optional<Integer> minItems;
    private final PipelineWatermark watermark;
    private final Map<String, Handler> handlers;

    Pipeline(String name, YamlSetting root, Map<String, HandlerType> types) {
        scope = root.scope();
        label = root.get("label").isPresent() ? root.get("label").written() : name;
        Setting engine = root.get("engine");
        schedule = PipelineSchedule.of(name, engine);
        rejectionsInARow = engine.get("max_rejections_in_a_row").integer(1);
        minItems = engine.get("min_items").integer(1);
        scope.log.configure(engine.get("log"));
        scope.job.defaults.putAll(
                root.get("options").<@Nullable String>each(value -> value.isPresent() ? value.text() : null));
        watermark = new PipelineWatermark(root.get("watermark"));
        handlers = new HandlerList(root.get("handlers"), types).handlers;
        watermark.readNext();
        if (schedule.isPresent()) {
            options().stream()
                    .filter(OptionInfo::required)
                    .forEach(option -> root.get("engine")
                            .problemWithKey(
                                    "A scheduled job is given no options, so '%s' needs a default under 'options:'."
                                            .formatted(option.name())));
        }
        root.reportUnknownKeys();
    }

    List<OptionInfo> options() {
        List<OptionInfo> options = new ArrayList<>();
        scope.job.defaults.forEach((name, fallback) -> options.add(new OptionInfo(
                name,
                "text",
                fallback == null,
                fallback == null ? null : scope.properties.hide(fallback),
                List.of(),
                List.of())));
        return options;
    }

    Dataflow build(Map<String, String> options, JobContext context) {
        scope.properties.concealIn(context);
        scope.log.writeTo(context.log());
        JobContext job = scope.log.in(context);
        scope.job.start(options, job);
        watermark.begin(job.watermark());
        job.log().info("Running the handlers {}.", String.join(", ", handlers.keySet()));

        List<String> names = List.copyOf(handlers.keySet());
        Reader<?> reader = ((Handler.Source) requireNonNull(handlers.get(names.get(0))))
                .reader()
                .apply(job);
        int done = 1;
        while (done < names.size() && handlers.get(names.get(done)) instanceof Handler.Reread reread) {
            reader = reread.reader().apply(reader, job);
            done++;
        }
        DataflowBuilder<Item> flow = DataflowBuilder.from(new SourceReader<>(names.get(done - 1), reader, scope));
        flow = watermark.follow(flow, names.subList(0, done), job.watermark());
        for (; done < names.size(); done++) {
            flow = add(flow, names.get(done), job);
            flow = watermark.follow(flow, names.subList(0, done + 1), job.watermark());
        }
        flow = rejectionsInARow.map(flow::failAfterRejectionsInARow).orElse(flow);
        flow = minItems.isPresent() ? flow.minItems(minItems.get()) : flow;
        boolean writes = handlers.values().stream().anyMatch(Handler.Sink.class::isInstance);
        return (writes ? flow : flow.writer(Writers.discard())).build();
    }

    private DataflowBuilder<Item> add(DataflowBuilder<Item> flow, String name, JobContext job) {
        Handler handler = requireNonNull(handlers.get(name));
        if (handler instanceof Handler.Filter filter) {
            return flow.filter(job.log().isDebugEnabled() ? traced(name, filter.test(), job.log()) : filter.test())
                    .named(name);
        }
        if (handler instanceof Handler.Steps steps) {
            return steps.adder().add(flow, name, job).named(name);
        }
        return flow.writer(((Handler.Sink) handler).writer().apply(name, job));
    }

    private static Predicate<Item> traced(String name, Predicate<Item> test, Logger log) {
        return item -> {
            boolean passes = test.test(item);
            log.debug("'{}' {} {}", name, passes ? "keeps" : "drops", Values.quote(item.result()));
            return passes;
        };
    }
}
