package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.GroupKey;
import dev.dataflow.Row;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.value.ToRow;
import java.util.List;
import java.util.Optional;

/** {@code group}: makes one item of neighbouring results with the same key. Its result is the first, with the list of all. */
final class GroupHandler {
    private GroupHandler() {}

    static Handler configure(YamlSetting settings) {
        List<String> columns = settings.get("by").texts();
        if (columns.isEmpty()) {
            settings.get("by")
                    .problem("'by' needs the column that the lines of a group have in common, or a list of several.");
        }
        String list = settings.get("as").isPresent() ? settings.get("as").text() : "lines";
        Optional<Integer> maxSize = settings.get("max_size").integer(1);
        settings.scope().reshape();
        return new Handler.Steps((flow, name, job) -> {
            GroupKey<Object> key = GroupKey.columns(columns);
            ToRow rows = new ToRow();
            DataflowBuilder<Item> groups = flow.groupBy(item -> key.of(item.result()), items -> {
                List<Row> lines =
                        items.stream().map(item -> rows.apply(item.result())).toList();
                if (lines.get(0).header().indexOf(list) >= 0) {
                    throw new DataflowException(
                            "The lines have a column '%s' already. Give their list another name with 'as'."
                                    .formatted(list));
                }
                return items.get(0).with(name, lines.get(0).with(list, lines));
            });
            return maxSize.map(groups::maxGroupSize).orElse(groups);
        });
    }
}
