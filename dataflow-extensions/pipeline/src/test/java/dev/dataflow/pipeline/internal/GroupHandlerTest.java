package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupHandlerTest {
    private static final String PIPELINE = """
            handlers:
              lines: {type: file, file: {path: "${FILE}"}}
              real: {type: filter, filter: {expression: "{{ lines.quantity }} > 0"}}
              orders: {type: group, group: {by: [shop, order_no], as: items}}
              out: {type: keep}
            """;

    @TempDir
    Path folder;

    @Test
    void linesBeyondWhatMemoryHoldsAreGroupedAndABadOneIsReplayedWithItsGroup() throws IOException {
        String lines = IntStream.range(0, 50_000)
                .mapToObj(n -> "north,%d,%s\n".formatted(n / 2, n == 49_001 ? "many" : "1"))
                .collect(Collectors.joining());
        Bench bench = new Bench()
                .with("FILE", Files.writeString(folder.resolve("in.csv"), "shop,order_no,quantity\n" + lines));

        Result result = bench.run(PIPELINE);
        assertThat(result.counts()).isEqualTo(new Counts(50_000, 0, 49_998, 0, 2));
        bench.build(PIPELINE)
                .replaying(result.rejections().stream()
                        .map(it -> it.withItem(it.item().replace("many", "2")))
                        .iterator())
                .run();

        assertThat(bench.kept)
                .hasSize(25_000)
                .last()
                .hasToString(
                        "{shop=north, order_no=24500, quantity=1, items=[{shop=north, order_no=24500, quantity=1}, {shop=north, order_no=24500, quantity=2}]}");
    }

    @Test
    void aGroupNeedsItsKey() {
        assertThat(new Bench().problems("handlers: {a: {type: given}, b: {type: group, group: {as: x}}}"))
                .singleElement()
                .asString()
                .contains("'by' needs the column");
    }
}
