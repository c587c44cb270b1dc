package dev.dataflow.pipeline.internal.handlers;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.Item;
import dev.dataflow.http.Http;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Request;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.util.function.Function;
import java.util.stream.StreamSupport;

/** {@code http}: reads an API as the first handler, and calls one for each item as any other. */
final class HttpHandler {
    private static final int PARALLEL_CALLS = 16;

    private HttpHandler() {}

    static Handler configure(YamlSetting settings, boolean first) {
        Method method = settings.get("method").choice(Method.class).orElse(Method.GET);
        Function<Item, Request> request = RequestTemplate.of(settings);
        HttpOptions options = HttpSettings.options(settings);
        int inFlight = inFlight(settings.get("parallel_run"));
        if (first) {
            return new Handler.Source(job -> Http.read(method, request.apply(Item.NONE), Row.class, options));
        }
        PlaceholderScope scope = settings.scope();
        boolean paged = settings.get("pagination").isPresent();
        return new Handler.Steps((flow, name, job) -> {
            DataflowBuilder<Item> called;
            if (scope.isFinal(name) && !paged) {
                // Whatever the answer holds, the item counts as written once.
                Step<Item, Item> send = Http.send(method, request, options);
                called = flow.step(new StepWrapper<>(send, scope, send));
            } else {
                Step<Item, Iterable<Row>> call = Http.results(method, request, Row.class, options);
                called = flow.expand(
                        new StepWrapper<>(call, scope, item -> joined(item, name, requireNonNull(call.apply(item)))));
            }
            return inFlight > 1 ? called.scale(inFlight) : called;
        });
    }

    private static Iterable<Item> joined(Item item, String name, Iterable<Row> results) {
        return () -> StreamSupport.stream(results.spliterator(), false)
                .map(row -> row.size() == 0 ? item : item.with(name, row))
                .iterator();
    }

    private static int inFlight(YamlSetting parallel) {
        if (parallel.as(text -> text.matches("-?\\d+")).orElse(false)) {
            return parallel.integer(1).orElse(1);
        }
        return parallel.flag(false) ? PARALLEL_CALLS : 1;
    }
}
