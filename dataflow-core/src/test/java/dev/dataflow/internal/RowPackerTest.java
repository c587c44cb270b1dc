package dev.dataflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Header;
import dev.dataflow.Row;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowPackerTest {
    @Test
    void anyRowComesBackEqualAndWithItsHeader() {
        Object[] values = {null, "", "\u00ff", "Thé", "日本", "x".repeat(254), "y".repeat(255), 7L};
        Header header = Header.of("a", "b", "c");
        RowPacker packer = new RowPacker();
        Random random = new Random(1);
        List<Row> rows = Stream.generate(() -> header.row(random.ints(3, 0, values.length)
                        .mapToObj(i -> values[i])
                        .toArray()))
                .limit(500)
                .toList();

        List<Row> back = rows.stream().map(packer::pack).toList().stream()
                .map(Supplier::get)
                .toList();

        assertThat(back)
                .isEqualTo(rows)
                .allSatisfy(row -> assertThat(row.header()).isSameAs(header));
    }

    @Test
    void aGapStaysAGap() {
        Row sparse = Header.of("a", "b").rowOf(Map.of("a", "1"));

        assertThat(new RowPacker().pack(sparse).get().has(1)).isFalse();
    }
}
