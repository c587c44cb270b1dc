package dev.dataflow.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Default;
import dev.dataflow.Result;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Runs;
import dev.dataflow.json.JsonLines;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is passed over or guessed on the way to a type or a file. */
class ValueNoticesTest {
    @TempDir
    Path folder;

    record Sku(String sku) {}

    record Priced(
            String sku,
            @Nullable BigDecimal price,
            @Default("1") int stock) {}

    record Order(Sku item) {}

    record Amount(String sku, BigDecimal v) {}

    record Day(String sku, LocalDate v) {}

    @Test
    void columnsWithValuesThatARecordLacksAreNamed() throws IOException {
        assertThat(notices(Sku.class, "sku,empty,late\n" + "a,,\n".repeat(1_500) + "b,,x\n"))
                .containsExactly(
                        "The values of the columns [late] were left out, since Sku has no component for them.");
        assertThat(notices(Sku.class, "sku,empty\na,\n")).isEmpty();
        assertThat(Runs.read(JsonLines.read(file("in.jsonl", "{\"item\":{\"sku\":\"a\",\"size\":1}}\n"), Order.class))
                        .result()
                        .notices())
                .singleElement()
                .asString()
                .contains("[item.size]");
    }

    @Test
    void soAreTheComponentsThatTheyMayBeMeantFor() throws IOException {
        assertThat(notices(Priced.class, "sku,Preis\na,2\n"))
                .singleElement()
                .asString()
                .contains("[Preis]", "[price, stock]");
    }

    @Test
    void aMissingKeyThatAWriterGetsAsNullIsNamed() throws IOException {
        Path file = file("in.jsonl", "{\"sku\":\"a\",\"price\":1}\n{\"sku\":\"b\"}\n");
        Result result = DataflowBuilder.from(JsonLines.read(file, Priced.class))
                .writer(Csv.write(
                        folder.resolve("out.csv"), WriteOptions.defaults().withHeaders("sku", "price", "stock")))
                .run();
        assertThat(result.notices()).singleElement().asString().contains("[stock, price]", "upsert");
    }

    @Test
    void aLateKeyIsRejectedByACsvFile() throws IOException {
        Path file = file("in.jsonl", "{\"a\":1}\n".repeat(3_000) + "{\"a\":2,\"late\":3}\n");
        Result result = DataflowBuilder.from(JsonLines.read(file))
                .writer(Csv.write(folder.resolve("out.csv")))
                .run();
        assertThat(result.rejections()).singleElement().asString().contains("[late]");
    }

    @Test
    void aDecimalMarkWithLittleEvidenceIsNamed() throws IOException {
        assertThat(notices(Amount.class, "sku;v\na;1.234\n"))
                .singleElement()
                .asString()
                .contains("'1.234'", "as decimals", "locale");
        assertThat(notices(Amount.class, "sku;v\n" + "a;1\n".repeat(1_500) + "a;1.234\n"))
                .hasSize(1);
        assertThat(notices(Amount.class, "sku;v\n" + "a;1.234\n".repeat(30) + "a;2,5\n"))
                .singleElement()
                .asString()
                .contains("as in 1.234,5", "only 1");
        assertThat(notices(Amount.class, "sku;v\na;1.234\nb;2.5\n")).isEmpty();
        assertThat(notices(Amount.class, "sku;v\na;0.125\nb;2\n")).isEmpty();
    }

    @Test
    void soIsAnOrderOfDayAndMonth() throws IOException {
        assertThat(notices(Day.class, "sku;v\n" + "a;01/02/2024\n".repeat(30) + "a;13/02/2024\n"))
                .singleElement()
                .asString()
                .contains("'01/02/2024'", "day first", "dateFormat");
        assertThat(notices(Day.class, "sku;v\na;01/02/2024\na;13/02/2024\n")).isEmpty();
    }

    @Test
    void soIsOneTakenFromAnEarlierFile() throws IOException {
        file("a.csv", "sku;v\na;13/02/2024\n");
        file("b.csv", "sku;v\nb;01/02/2024\n");
        assertThat(Runs.read(Csv.read(FileSource.glob(folder + "/*.csv"), Day.class))
                        .result()
                        .notices())
                .singleElement()
                .asString()
                .contains("earlier file");
    }

    private List<String> notices(Class<?> type, String csv) throws IOException {
        return Runs.read(Csv.read(file("in.csv", csv), type)).result().notices();
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
