package dev.dataflow.benchmarks.harness;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.SequenceWriter;
import tools.jackson.databind.json.JsonMapper;

final class JsonLinesKind implements FileKind {
    private final JsonMapper json = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final boolean sparse;

    /** @param sparse whether a null is left out, so that objects differ in their keys */
    JsonLinesKind(boolean sparse) {
        this.sparse = sparse;
    }

    @Override
    public String ending() {
        return sparse ? ".sparse.jsonl" : ".jsonl";
    }

    @Override
    public void write(Shape shape, Stream<List<@Nullable Object>> rows, OutputStream out) {
        List<String> names = shape.names();
        try (SequenceWriter lines = json.writer().withRootValueSeparator("\n").writeValues(out)) {
            rows.forEach(row -> {
                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                for (int i = 0; i < names.size(); i++) {
                    if (!sparse || row.get(i) != null) {
                        object.put(names.get(i), row.get(i));
                    }
                }
                lines.write(object);
            });
        }
    }

    @Override
    public void read(Shape shape, InputStream in, Consumer<List<@Nullable String>> rows) {
        List<String> names = shape.names();
        try (MappingIterator<JsonNode> objects = json.readerFor(JsonNode.class).readValues(in)) {
            objects.forEachRemaining(object -> {
                List<@Nullable String> cells = new ArrayList<>();
                names.stream()
                        .map(object::required)
                        .forEach(value -> cells.add(value.isNull() ? null : value.asString()));
                rows.accept(cells);
            });
        }
    }
}
