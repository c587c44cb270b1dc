package dev.dataflow.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends FormatContract {
    @Override
    protected List<String> endings() {
        return List.of("csv", "CSV.GZ", "tsv.gz", "json", "json.gz", "jsonl", "ndjson.gz");
    }

    @Override
    protected List<String> names() {
        return List.of("csv", "TSV", "json", "jsonl");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.xls", "a.xlsx.gz", "a.gz", "csv", "a.csv/b"})
    void anUnknownEndingIsWrongUsage(String name) {
        assertThatThrownBy(() -> Formats.read(Path.of(name)))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(name, ".jsonl");
    }

    @Test
    void aJsonArrayCannotBeAppendedTo() {
        assertThatThrownBy(() ->
                        Formats.write(Path.of("a.json"), WriteOptions.defaults().withAppend(true)))
                .hasMessageContaining("Cannot append");
    }

    @Test
    void aWorkbookNeedsItsArtifact() {
        assertThatThrownBy(() -> Formats.read(Path.of("a.XLSX"))).hasMessageContaining("dev.dataflow:dataflow-xlsx");
        assertThatThrownBy(() ->
                        Formats.write(Path.of("a.txt"), WriteOptions.defaults().withFormat("xlsx")))
                .hasMessageContaining("dev.dataflow:dataflow-xlsx");
    }

    @Test
    void twoSetsOfOptionsAreRefused() {
        assertThatThrownBy(() -> Formats.read(Path.of("a.csv"), ReadOptions.defaults(), ReadOptions.defaults()))
                .hasMessageContaining("at most one");
    }

    @Test
    void theFormatTsvMeansTabs() throws Exception {
        Path file = folder.resolve("a.txt");
        Runs.write(Formats.write(file, WriteOptions.defaults().withFormat("tsv")), PRODUCTS.get(0));

        assertThat(Files.readString(file)).startsWith("sku\tprice\t");
    }

    @Test
    void aRecordTooLongForTheHeapIsRefusedAndAShorterOnePasses() throws Exception {
        Process process = SmallJvm.start("128m", Map.of(), FormatsTest.class, folder.toString());

        assertThat(process.inputReader().lines().filter(line -> line.startsWith("> ")))
                .hasSize(6)
                .filteredOn(line -> !line.equals("> 8: 1"))
                .hasSize(3)
                .allSatisfy(line -> assertThat(line).contains("> 15: ", "line 2", "-Xmx256m"));
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, String> files =
                Map.of("csv", "id,text\n1,_\n", "json", "[\n{\"text\":\"_\"}]", "jsonl", "\n{\"text\":\"_\"}\n");
        for (String ending : files.keySet()) {
            for (int size : new int[] {8, 15}) {
                Path file = Path.of(arguments[0], "in." + ending);
                Files.writeString(file, files.get(ending).replace("_", "x".repeat(size << 20)));
                try {
                    long written = DataflowBuilder.from(Formats.read(file))
                            .writer(Formats.write(file.resolveSibling("out." + ending)))
                            .run()
                            .written();
                    System.out.println("> " + size + ": " + written);
                } catch (DataflowException e) {
                    System.out.println("> " + size + ": " + e.getMessage());
                }
            }
        }
    }
}
