package dev.dataflow.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.RunFailedException;
import dev.dataflow.Writer;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.testing.SharedData;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PublicFilesTest {
    private static final JsonMapper JSON = new JsonMapper();

    @TestFactory
    Stream<DynamicTest> publishedFilesNeedOnlyTheOptionThatTheMessageAsksFor() {
        return JSON.readTree(SharedData.path("real/expected.json"))
                .valueStream()
                .filter(expected -> expected.get("file").asString().endsWith(".csv"))
                .map(expected -> dynamicTest(expected.get("file").asString(), () -> checkPublished(expected)));
    }

    private static void checkPublished(JsonNode expected) {
        Path file = SharedData.path("real/" + expected.get("file").asString());
        Summing read = new Summing(expected.at("/sum/column").asString(""));
        try {
            DataflowBuilder.from(Csv.read(file)).writer(read).build().run();
        } catch (RunFailedException e) {
            assertThat(e).hasMessageContaining("option encoding");
            ReadOptions options =
                    ReadOptions.defaults().withEncoding(expected.get("encoding").asString());
            DataflowBuilder.from(Csv.read(file, options)).writer(read).build().run();
        }

        assertThat(read.rows).hasSize(expected.get("records").asInt());
        assertThat(read.rows.get(0).header().names())
                .containsSubsequence(expected.get("columns")
                        .valueStream()
                        .map(JsonNode::asString)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .toList());
        JsonNode sample = expected.get("sample");
        assertThat(read.rows
                        .get(sample.get("record").asInt() - 1)
                        .get(sample.get("column").asString()))
                .isEqualTo(sample.get("value").asString().strip());
        assertThat(read.sum).isEqualByComparingTo(expected.at("/sum/value").asString("0"));
    }

    private static final class Summing implements Writer<Row> {
        final List<Row> rows = new ArrayList<>();
        final String column;
        BigDecimal sum = BigDecimal.ZERO;
        Converter<BigDecimal> converter;

        Summing(String column) {
            this.column = column;
        }

        @Override
        public void prepare(RunContext context) {
            var header = context.header().orElseThrow();
            converter = column.isEmpty()
                    ? null
                    : Values.converter(BigDecimal.class, header, header.indexOf(column), context);
        }

        @Override
        public void write(Row row) {
            if (converter != null) {
                sum = sum.add(Objects.requireNonNullElse(converter.convert(row.get(column)), BigDecimal.ZERO));
            }
            rows.add(row);
        }
    }

    @TestFactory
    Stream<DynamicTest> csvSpectrum() throws IOException {
        return files("csv-spectrum/csvs", ".csv").stream()
                .map(file -> dynamicTest(name(file), () -> {
                    Path answer =
                            SharedData.path("csv-spectrum/json/" + name(file).replace(".csv", ".json"));
                    JsonNode read = JSON.valueToTree(Read.all(Csv.read(file)).items());
                    assertThat(read).isEqualTo(JSON.readTree(answer));
                }));
    }

    @TestFactory
    List<DynamicTest> csvComparison() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path file : files("csv-comparison", ".yaml")) {
            JsonNode suite = JSON.valueToTree(new Yaml().<Map<String, Object>>load(Files.readString(file)));
            if (suite.at("/settings/commentMode").asString("NONE").equals("NONE")) {
                for (JsonNode check : suite.get("checks")) {
                    tests.add(dynamicTest(
                            check.get("id").asString(),
                            () -> Stream.of("\n", "\r\n", "\r")
                                    .forEach(lineEnd -> compare(check, suite.path("settings"), lineEnd))));
                }
            }
        }
        return tests;
    }

    private static void compare(JsonNode check, JsonNode settings, String lineEnd) {
        boolean skipEmpty = settings.path("skipEmptyLines").asBoolean(false);
        List<List<String>> expected = check.get("records")
                .valueStream()
                .map(row ->
                        row.valueStream().map(field -> spelled(field, lineEnd)).toList())
                // A line of spaces is a blank row here, as the manual says.
                .filter(row -> !(skipEmpty && row.equals(List.of(" "))))
                .toList();
        int width = expected.isEmpty() ? 1 : expected.get(0).size();
        ReadOptions options = ReadOptions.defaults()
                .withTrim(false)
                .withDelimiter(",")
                .withKeepBlankRows(!skipEmpty)
                .withHeaders(IntStream.range(0, width).mapToObj(i -> "c" + i).toArray(String[]::new));
        Read<Row> read;
        try {
            read = Read.text(spelled(check.get("input"), lineEnd), options);
        } catch (RunFailedException e) {
            assertThat(settings.path("exceptionAllowed").asBoolean(false))
                    .as(e.getMessage())
                    .isTrue();
            return;
        }
        List<List<String>> fitting =
                expected.stream().filter(row -> row.size() == width).toList();
        assertThat(read.result().rejected()).isEqualTo(expected.size() - fitting.size());
        assertThat(read.items())
                .map(row -> row.toMap().values().stream()
                        .map(value -> Objects.toString(value, ""))
                        .toList())
                .isEqualTo(fitting);
    }

    private static String spelled(JsonNode text, String lineEnd) {
        return text.asString()
                .replace("⏎", lineEnd)
                .replace("␤", "\r\n")
                .replace('␊', '\n')
                .replace('␍', '\r');
    }

    private static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(SharedData.path(folder))) {
            return files.filter(file -> name(file).endsWith(ending)).sorted().toList();
        }
    }

    private static String name(Path file) {
        return file.getFileName().toString();
    }
}
