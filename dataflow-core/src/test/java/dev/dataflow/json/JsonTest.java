package dev.dataflow.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Runs;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @TempDir
    Path folder;

    @Test
    void anAbsurdExponentRejectsItsLine() throws IOException {
        Path file = Files.writeString(folder.resolve("huge.jsonl"), "{\"id\":1e99999999}\n{\"id\":1e2,\"price\":1}");

        assertThat(Runs.read(JsonLines.read(file, Item.class)).rejections())
                .singleElement()
                .asString()
                .startsWith("1: ")
                .contains("20000 digits");
    }

    record Item(int id, @Nullable BigDecimal price) {}

    record Line(String sku, int count) {}

    record Order(long id, LocalDate day, List<Line> lines) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"a\":1,\"b\":\"é\"},{\"b\":null,\"a\":2}]",
                "\ufeff[\r\n {\"a\": 1, \"b\": \"\\u00e9\"},\r\n {\"a\": 2}\r\n]\r\n",
                "{\"a\":1,\"b\":\"é\"}\n{\"a\":2}\n",
                "[{\"a\":1,\"b\":\"é\"}][][{\"a\":2}]"
            })
    void readsTheSameRowsHoweverTheyAreLaidOut(String text) throws IOException {
        assertThat(Runs.read(Json.read(file(text))).texts()).containsExactly("{a=1, b=é}", "{a=2, b=null}");
    }

    @Test
    void numbersAndNestedValuesPassThroughUnchanged() throws IOException {
        String line = "{\"a\":0.10,\"b\":12345678901234567890.123456789,\"c\":123456789012345678901234567890,"
                + "\"d\":[1,{\"e\":null}],\"f\":\"007\",\"g\":1E+999999999}\n";
        Path out = folder.resolve("out");
        DataflowBuilder.from(JsonLines.read(file(line)))
                .writer(JsonLines.write(out))
                .run();
        assertThat(out).hasContent(line);
    }

    @Test
    void aBadLineCostsThatLineAndCanBeReplayed() throws IOException {
        Path file = file("{\"id\":1,\"price\":1.50}\r\n\r\n{\"id\":2,\r\n[3]\r{\"id\":4,\"id\":5}\n"
                + "{\"id\":\"x\",\"price\":1}\n{\"id\":7} {\"id\":8}\n{\"ID\":9,\"price\":1,\"ID\":9}\n{\"id\":10}");
        Runs<Item> run = Runs.read(JsonLines.read(file, Item.class));
        assertThat(run.items()).containsExactly(new Item(1, new BigDecimal("1.50")), new Item(10, null));
        assertThat(run.result().rejections()).extracting(Rejection::line).containsExactly(3L, 4L, 5L, 6L, 7L, 8L);

        List<Rejection> stored = run.result().rejections();
        List<Rejection> corrected = List.of(
                stored.get(0).withItem(stored.get(0).item().replace("2,", "2,\\\"price\\\":2}")),
                stored.get(1),
                stored.get(3).withItem(stored.get(3).item().replace("x", "6")));
        List<Item> items = new ArrayList<>();
        Result replay = DataflowBuilder.from(JsonLines.read(file, Item.class))
                .writer(items::add)
                .build()
                .replaying(corrected.iterator())
                .run();
        assertThat(items).extracting(Item::id).containsExactly(2, 6);
        assertThat(replay.rejected()).isEqualTo(1);
    }

    @Test
    void aKeyThatComesLateIsNotLost() throws IOException {
        List<Row> rows = Runs.read(JsonLines.read(file("{\"a\":1}\n".repeat(9_000) + "{\"z\":2}")))
                .items();
        assertThat(rows.get(9_000)).hasToString("{a=null, z=2}");
    }

    @Test
    void anElementThatIsNoObjectIsRejectedWithItsLine() throws IOException {
        assertThat(Runs.read(Json.read(file("[{\"a\":1},\n7,\n[1],null]"))).rejections())
                .hasSize(3)
                .first()
                .asString()
                .startsWith("2: The record is a single value");
    }

    @Test
    void anEnvelopeIsNeverTakenForARow() throws IOException {
        Path file = file("{\"meta\":{\"rows\":1},\"data\":{\"rows\":[{\"a\":1},{\"a\":2}]},\"next\":null}");
        assertThatThrownBy(() -> Runs.read(Json.read(file))).hasMessageContainingAll("'data.rows'", "option sheet");
        assertThat(Runs.read(Json.read(file, ReadOptions.defaults().withSheet("data.rows")))
                        .texts())
                .containsExactly("{a=1}", "{a=2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"a\":1},\n{\"a\":2}", "[{\"a\":1},\n{\"a\":", "[{\"a\":1},\n]", "[\n{\"a\":NaN}]"})
    void brokenJsonFailsWithItsLine(String text) throws IOException {
        Path file = file(text);
        assertThatThrownBy(() -> Runs.read(Json.read(file)))
                .hasMessageContaining("line 2: the text is not valid JSON")
                .hasMessageNotContainingAny("Feature", "Source:");
    }

    @Test
    void bytesThatDoNotFitNameTheLineAndTheOption() throws IOException {
        Path file = Files.writeString(folder.resolve("in"), "{\"a\":1}\n{\"a\":\"é\"}", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> Runs.read(Json.read(file))).hasMessageContainingAll("line 2", "encoding");
        assertThatThrownBy(() -> Runs.read(JsonLines.read(file))).hasMessageContainingAll("line 2", "encoding");
    }

    @Test
    void aRecordPastALimitIsRefused() throws IOException {
        for (String value : List.of("[".repeat(300), "1".repeat(1_001) + " ", '"' + "x".repeat(17 << 20) + '"')) {
            Path file = file("{\"a\":" + value + "}");
            assertThatThrownBy(() -> Runs.read(Json.read(file))).hasMessageContainingAll("line 1", "limit");
            assertThatThrownBy(() -> Runs.read(JsonLines.read(file))).hasMessageContainingAll("line 1", "limit");
        }
    }

    @Test
    void writesRecordsAndLeavesOutARowThatFailsHalfWay() {
        Path out = folder.resolve("out");
        Result result = Runs.write(
                Json.write(out),
                Map.of("broken", List.of(new Broken(1))),
                new Order(1, LocalDate.of(2024, 2, 29), List.of(new Line("a", 2))),
                Map.of("ratio", Double.NaN));
        assertThat(result.rejected()).isEqualTo(1);
        assertThat(out).hasContent("""
                [
                {"id":1,"day":"2024-02-29","lines":[{"sku":"a","count":2}]},
                {"ratio":"NaN"}
                ]
                """);
        Runs.write(Json.write(out));
        assertThat(out).hasContent("[]");
    }

    @Test
    void readsNestedRecords() throws IOException {
        Path file = file("[{\"id\":1,\"day\":\"2024-02-29\",\"lines\":[{\"sku\":\"a\",\"count\":2}]}]");
        assertThat(Runs.read(Json.read(file, Order.class)).items())
                .containsExactly(new Order(1, LocalDate.of(2024, 2, 29), List.of(new Line("a", 2))));
    }

    @Test
    void aFileThatIsNotWhatItsFormatSaysFails() throws IOException {
        Path array = file("[\n{\"a\":1},\n{\"a\":2}\n]");
        assertThatThrownBy(() -> Runs.read(JsonLines.read(array))).hasMessageContaining("Name it .json");
        Path empty = file("");
        assertThatThrownBy(() -> Runs.read(Json.read(empty))).hasMessageContaining("is empty");
        assertThat(Runs.read(JsonLines.read(empty)).items()).isEmpty();
    }

    @Test
    void theOtherArraysOfAnOuterObjectAreANotice() throws IOException {
        ReadOptions options = ReadOptions.defaults().withSheet("data.rows");
        Path file = file(
                "{\"a\":{\"old\":[{},[]]},\"data\":{\"rows\":[{\"a\":1}],\"rows\":[2]},\"none\":[],\"errors\":[1]}");
        Runs<Row> run = Runs.read(Json.read(file, options));

        assertThat(run.texts()).containsExactly("{a=1}");
        assertThat(run.result().notices())
                .singleElement()
                .asString()
                .contains("'a.old' (2), 'data.rows' (1), 'errors' (1).");
        assertThat(Runs.read(Json.read(file("{\"n\":1,\"data\":{\"rows\":[{\"a\":[1]}]}}"), options))
                        .result()
                        .notices())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3_000})
    void tooManyDifferentKeysAreRefusedBeforeTheirRows(int plainRows) throws IOException {
        StringBuilder text = new StringBuilder("{\"id\":1}\n".repeat(plainRows));
        for (int key = 0; key < 40_000; key++) {
            text.append("{\"id\":1,\"k").append(key).append("\":1}\n");
        }
        Path file = file(text.toString());
        List<Row> seen = new ArrayList<>();

        assertThatThrownBy(() -> DataflowBuilder.from(JsonLines.read(file))
                        .filter(seen::add)
                        .writer(row -> {})
                        .run())
                .hasMessageContainingAll("line " + (plainRows + 16_384), "different keys");
        assertThat(seen.size()).isEqualTo(plainRows);
    }

    @Test
    void takesNullsAndAClosingCtrlZ() throws IOException {
        Path file = file("{\"id\":1,\"price\":\"n/a\"}\n\032");
        ReadOptions options = ReadOptions.defaults().withNulls("n/a");

        for (var reader : List.of(Json.read(file, Item.class, options), JsonLines.read(file, Item.class, options))) {
            Runs<Item> run = Runs.read(reader);
            assertThat(run.items()).containsExactly(new Item(1, null));
            assertThat(run.rejections()).isEmpty();
        }
    }

    record Broken(int value) {
        @Override
        public int value() {
            throw new IllegalStateException("no value");
        }
    }

    @Test
    void appendsAfterAnOpenLine() throws IOException {
        Path file = file("{\"a\":1}");
        Runs.write(JsonLines.write(file, WriteOptions.defaults().withAppend(true)), Map.of("a", 2));
        assertThat(file).hasContent("{\"a\":1}\n{\"a\":2}\n");
    }

    @Test
    void anyTextSurvives() {
        Random random = new Random(7);
        String alphabet = "a \"\\\n\r\0\u2028😀{}[],";
        Header header = Header.of("text");
        Object[] rows = new Object[500];
        for (int i = 0; i < rows.length; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(8), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
            rows[i] = header.row(text.toString());
        }
        Path out = folder.resolve("out");
        Runs.write(JsonLines.write(out), rows);
        assertThat(Runs.read(JsonLines.read(out)).items().toArray()).containsExactly(rows);
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("in"), text);
    }

    /** A line that begins with a space is parsed alone, and the option nulls has every object made a map first. */
    @Test
    void aLineReadsTheSameAmongOthersAsAlone() throws IOException {
        List<String> odd = List.of(
                "",
                " ",
                "{",
                "}",
                "{}",
                "7",
                "[",
                "{\"id\":1,",
                "\"name\":\"x\"}",
                "{\"id\":1,\"name\":",
                "{\"id\":1}",
                "{\"name\":\"é\",\"id\":2}",
                "{\"id\":1,\"name\":\"a\",\"id\":2}",
                "{\"id\":1,\"name\":{\"a\":1,\"a\":2}}",
                "{\"id\":1,\"name\":\"a\",\"more\":[1,{}]}",
                "{\"\\u0069d\":1,\"name\":null} \t",
                "{\"id\":1,\"name\":\"a\"}x",
                "{\"id\":1,\"name\":\"a\"}{\"id\":2,\"name\":\"b\"}",
                "{\"id\":1e9999999999,\"name\":\"a\"}",
                "{\"id\":1,\"names\":2}",
                "{\"id\":1,\"name\":\"a");
        Random random = new Random(1);
        StringBuilder together = new StringBuilder();
        StringBuilder alone = new StringBuilder();
        for (int i = 0; i < 8_000; i++) {
            String line = i > 3 && random.nextInt(12) == 0
                    ? odd.get(random.nextInt(odd.size()))
                    : "{\"id\":%d,\"name\":\"東京 📦 %s\"}".formatted(i, "é".repeat(i % 40));
            String end = line.isEmpty() ? "\r\n" : List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            together.append(line).append(end);
            alone.append(' ').append(line).append(end);
        }

        Runs<Row> quick = Runs.read(JsonLines.read(file(together.toString())));
        Runs<Row> slow = Runs.read(
                JsonLines.read(file(alone.toString()), ReadOptions.defaults().withNulls("unused")));

        assertThat(quick.items()).hasSizeGreaterThan(7_000).isEqualTo(slow.items());
        assertThat(quick.items().stream().map(Row::given))
                .isEqualTo(slow.items().stream().map(Row::given).toList());
        assertThat(quick.rejections()).hasSizeGreaterThan(300).isEqualTo(slow.rejections());
    }

    @Test
    void aRowThatFailsHalfWayLeavesNothingAmongItsNeighbours() throws IOException {
        List<Object> endless = new ArrayList<>();
        endless.add(endless);
        Header header = Header.of("a \"é", "b");
        List<Row> rows = new ArrayList<>();
        for (long i = 0; i < 90; i++) {
            rows.add(header.row("x".repeat((int) i * 200), i % 3 == 0 ? Optional.of(endless) : i));
        }
        Path out = folder.resolve("out.json");

        Result result = DataflowBuilder.from(rows).writer(Json.write(out)).run();

        assertThat(result.rejected()).isEqualTo(30);
        assertThat(Runs.read(Json.read(out)).items())
                .isEqualTo(rows.stream()
                        .filter(row -> row.get("b") instanceof Long)
                        .toList());
    }

    @Test
    void halfOfASurrogatePairInAKeyIsEscaped() {
        Path out = folder.resolve("out.jsonl");

        DataflowBuilder.from(List.of(Header.of("a\ud800", "📦").row(1, 2)))
                .writer(JsonLines.write(out))
                .run();

        assertThat(out).content(StandardCharsets.UTF_8).isEqualTo("{\"a\\uD800\":1,\"📦\":2}\n");
    }
}
