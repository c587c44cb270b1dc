package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.handler.Template;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.pipeline.internal.types.NamedConnections;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** {@code lookup}: gives the latest result with columns of the table's row that has its code. */
record LookupHandler(NamedConnections connections) {
    Handler configure(YamlSetting settings) {
        Optional<String> connection = settings.get("connection").as(connections::checked);
        Template table = settings.get("table").jobTemplate();
        List<String> from = settings.get("from").texts();
        List<String> by = settings.get("by").texts();
        if (by.isEmpty() || from.size() != by.size()) {
            settings.get("by")
                    .problem("Give one column of the latest result in 'from' for each of the table's in 'by'.");
        }
        Map<String, String> columns = settings.get("columns").each(Setting::text);
        if (columns.isEmpty()) {
            settings.get("columns").problem("'columns' needs at least one 'new name: column of the table' under it.");
        }
        Lookup.Unknown unknown = OptionRecords.unknown(settings.get("unknown")).orElse(Lookup.Unknown.REJECT);
        if (unknown == Lookup.Unknown.CREATE) {
            settings.get("unknown")
                    .problem("Only a handler that writes can create rows. Move this lookup into its 'lookups'.");
        }
        settings.scope().reshape();
        return new Handler.Steps((flow, name, job) -> {
            Step<List<Object>, List<Row>> step = Jdbc.lookUp(
                    connections.get(connection, job),
                    new Lookup(
                            List.copyOf(columns.keySet()),
                            from,
                            by,
                            table.text(Item.NONE),
                            List.copyOf(columns.values()),
                            unknown,
                            Map.of()));
            return flow.batchStep(new StepWrapper<List<Item>, List<Item>>(
                    step,
                    settings.scope(),
                    items -> with(
                            items,
                            name,
                            Objects.requireNonNull(
                                    step.apply(items.stream().map(Item::result).toList())))));
        });
    }

    /** A view, since asking for a row may reject its item. */
    private static List<Item> with(List<Item> items, String name, List<Row> rows) {
        return new AbstractList<>() {
            @Override
            public Item get(int index) {
                return items.get(index).with(name, rows.get(index));
            }

            @Override
            public int size() {
                return items.size();
            }
        };
    }
}
