package dev.dataflow.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.RunOptions;
import dev.dataflow.UsageException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.json.JsonLines;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.xlsx.Xlsx;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
    private static final List<Product> PRODUCTS = List.of(
            new Product("007", new BigDecimal("19.90"), LocalDate.of(2024, 2, 29)),
            new Product("=a\n\"b\"", new BigDecimal("-0.5"), null),
            new Product("c", null, LocalDate.of(1850, 1, 1)));

    @TempDir
    Path folder;

    record Product(String sku, BigDecimal price, LocalDate since) {}

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.tsv.gz", "a.json", "a.json.gz", "a.jsonl", "a.ndjson.gz", "A.B.XLSX"})
    void recordsSurviveAndARunResumes(String name) {
        Path file = folder.resolve(name);
        Runs.write(Formats.write(file), PRODUCTS.toArray());

        List<Product> read = new ArrayList<>();
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
        assertThatThrownBy(() -> DataflowBuilder.from(Formats.read(file, Product.class))
                        .writer(product -> {
                            if (read.size() == 2) {
                                throw new DataflowException("down");
                            }
                            read.add(product);
                        })
                        .build()
                        .run(options))
                .hasMessage("down");
        DataflowBuilder.from(Formats.read(file, Product.class))
                .writer(read::add)
                .build()
                .run(options);
        assertThat(read).isEqualTo(PRODUCTS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.xls", "a.xlsx.gz", "a.gz", "csv", "a.csv/b"})
    void anUnknownEndingIsWrongUsage(String name) {
        assertThatThrownBy(() -> Formats.read(Path.of(name)))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(name, ".jsonl");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.json", "a.xlsx"})
    void whatCannotBeAppendedToSaysSo(String name) {
        assertThatThrownBy(() ->
                        Formats.write(Path.of(name), WriteOptions.defaults().withAppend(true)))
                .hasMessageContaining("Cannot append");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "TSV", "json", "jsonl", "xlsx"})
    void theOptionFormatOverridesTheEnding(String format) {
        WriteOptions write = WriteOptions.defaults().withFormat(format);
        Runs.write(Formats.write(folder.resolve("a.txt"), write), PRODUCTS.get(0));
        Runs.write(Formats.write(folder.resolve("b.json"), write), PRODUCTS.get(1), PRODUCTS.get(2));

        assertThat(Runs.read(Formats.read(
                                folder.resolve("*"),
                                Product.class,
                                ReadOptions.defaults().withFormat(format)))
                        .items())
                .isEqualTo(PRODUCTS);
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
