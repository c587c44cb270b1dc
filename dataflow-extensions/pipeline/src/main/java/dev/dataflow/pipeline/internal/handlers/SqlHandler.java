package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.staging.Staging;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code sql}: stages the source's results as the table {@code input}, and gives the rows of a query on it. */
public final class SqlHandler implements HandlerType {
    @Override
    public String name() {
        return "sql";
    }

    @Override
    public Handler configure(Setting settings, boolean first) {
        SqlTemplate query =
                SqlTemplate.of(settings.get("query"), settings.get("query").jobTemplate());
        Map<String, Handler.Source> tables = new LinkedHashMap<>();
        settings.get("tables").entries().forEach((table, file) -> tables.put(table, FileHandler.source(file)));
        return new Handler.Reread((input, job) -> {
            Staging staging = Staging.of("input", input);
            for (Map.Entry<String, Handler.Source> table : tables.entrySet()) {
                staging =
                        staging.stage(table.getKey(), table.getValue().reader().apply(job));
            }
            return staging.read(query.sql(), query.parameters(Item.NONE));
        });
    }
}
