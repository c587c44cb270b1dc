package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.FormatContract;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import dev.dataflow.json.JsonLines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class XlsxFormatTest extends FormatContract {
    @Override
    protected List<String> endings() {
        return List.of("xlsx", "XLSX");
    }

    @Override
    protected List<String> names() {
        return List.of("xlsx");
    }

    @Test
    void aWorkbookIsNeitherPackedNorAppendedTo() {
        assertThatThrownBy(() -> Formats.read(Path.of("a.xlsx.gz"))).hasMessageContaining("no known format");
        assertThatThrownBy(() ->
                        Formats.write(Path.of("a.xlsx"), WriteOptions.defaults().withAppend(true)))
                .hasMessageContaining("Cannot append");
    }

    @Test
    void theManualsExampleRuns() throws Exception {
        Path from = folder.resolve("prices.xlsx");
        Path to = folder.resolve("prices.jsonl");
        Runs.write(Xlsx.write(from, WriteOptions.defaults().withSheet("Prices")), PRODUCTS.get(0));

        DataflowBuilder.from(Xlsx.read(from, ReadOptions.defaults().withSheet("Prices")))
                .writer(JsonLines.write(to))
                .run();

        assertThat(Files.readString(to)).isEqualTo("{\"sku\":\"007\",\"price\":19.90,\"since\":\"2024-02-29\"}\n");
    }
}
