package dev.dataflow.benchmarks.harness;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.SequenceWriter;
import tools.jackson.databind.json.JsonMapper;

/** JSON Lines with an object for each order, which lists its lines. */
final class NestedOrders implements InputKind {
    @Override
    public String ending() {
        return ".nested.jsonl";
    }

    @Override
    public void write(Shape shape, Stream<List<@Nullable Object>> rows, OutputStream out) {
        List<String> names = shape.names();
        Map<String, @Nullable Object> order = new LinkedHashMap<>();
        List<Object> lines = new ArrayList<>();
        try (SequenceWriter orders =
                new JsonMapper().writer().withRootValueSeparator("\n").writeValues(out)) {
            rows.forEach(row -> {
                if (!lines.isEmpty() && Long.valueOf(1).equals(row.get(Shape.LINE_NO))) {
                    orders.write(order);
                    lines.clear();
                }
                Map<String, @Nullable Object> line = new LinkedHashMap<>();
                order.put(names.get(0), String.valueOf(row.get(0)));
                for (int i = 1; i < names.size(); i++) {
                    (i < Shape.LINE_NO ? order : line).put(names.get(i), row.get(i));
                }
                lines.add(line);
                order.put("lines", lines);
            });
            orders.write(order);
        }
    }
}
