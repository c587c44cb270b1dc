package dev.dataflow.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A step puts a file's text into a new item, under another name. */
class DetachedTextTest {
    private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE);

    @TempDir
    Path folder;

    @AfterEach
    void drop() throws IOException {
        database.close();
    }

    @Test
    void besideDecimalCommasADoubtfulNumberIsRejected() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "sku;text\na;1.234\nb;12,5\nc;1.234,5\nd;7\n");
        Result result = copy("numeric(9, 3)", ReadOptions.defaults()).run();
        assertThat(stored()).containsExactly("12.5", "1234.5", "7");
        assertThat(result.rejections().get(0).reason()).contains("'1.234'", "decimal commas", "Row.with");
    }

    @Test
    void theLocaleAloneIsEnoughToRejectIt() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "sku;text\na;1.234\nb;5\n");
        copy("numeric(9, 3)", ReadOptions.defaults().withLocale("de-DE")).run();
        assertThat(stored()).containsExactly("5");
    }

    @Test
    void soIsALaterFile() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "sku;text\na;5\n");
        Files.writeString(folder.resolve("b.csv"), "sku;text\nb;1.234\nc;0,5\n");
        copy("numeric(9, 3)", ReadOptions.defaults()).run();
        assertThat(stored()).containsExactly("5", "0.5");
    }

    @Test
    void withoutDecimalCommasItIsADecimal() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "sku;text\na;1.234\nb;12.5\n");
        copy("numeric(9, 3)", ReadOptions.defaults()).run();
        assertThat(stored()).containsExactly("1.234", "12.5");
    }

    @Test
    void datesFollowTheReadersOptions() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "sku;text\na;01.02.2030\nb;2030-03-04\n");
        copy("date", ReadOptions.defaults().withDateFormat("MM.dd.yyyy")).run();
        assertThat(stored()).containsExactly("2030-01-02", "2030-03-04");
    }

    private Dataflow copy(String type, ReadOptions options) {
        database.execute("CREATE TABLE copy (v " + type + ")");
        return DataflowBuilder.from(Csv.read(FileSource.glob(folder + "/*.csv"), options))
                .step(row -> Map.of("v", row.text("text")))
                .writer(Jdbc.insert(database, "copy"))
                .build();
    }

    private List<String> stored() {
        return database.query("SELECT v FROM copy ORDER BY rowid").stream()
                .map(row -> row.get(0))
                .toList();
    }
}
