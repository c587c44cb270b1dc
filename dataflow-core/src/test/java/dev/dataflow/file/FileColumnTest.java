package dev.dataflow.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.csv.Csv;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileColumnTest {
    private static final ReadOptions NAMED = ReadOptions.defaults().withFileColumn("source_file");

    @TempDir
    Path folder;

    record Price(int id, String sourceFile) {}

    private Path file(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content);
    }

    @Test
    void eachRowOfAGlobNamesItsFile() throws IOException {
        file("a.csv", "id\n1\n2\n");
        file("2030/a.csv", "id\n3\n");

        ReadOptions named = ReadOptions.defaults().withFileColumn("source_file");
        Reader<Price> prices = Csv.read(FileSource.glob(folder + "/**/*.csv"), Price.class, named);

        assertThat(Runs.read(prices).items())
                .containsExactly(new Price(3, "2030/a.csv"), new Price(1, "a.csv"), new Price(2, "a.csv"));
        Resuming resumed = new Resuming();
        resumed.after(2, () -> Csv.read(FileSource.of(folder.resolve("**/*.csv")), NAMED));
        assertThat(resumed.written).map(row -> row.text("source_file")).containsExactly("2030/a.csv", "a.csv", "a.csv");
    }

    @Test
    void aFileOfNoRowsHasTheColumnToo() throws IOException {
        DataflowBuilder.from(Csv.read(file("in.csv", "id\n"), NAMED))
                .writer(Csv.write(folder.resolve("out.csv")))
                .run();

        assertThat(folder.resolve("out.csv")).hasContent("id,source_file");
    }

    @Test
    void aColumnOfTheFilesOwnIsNotOverwritten() throws IOException {
        Path file = file("in.csv", "id,Source File\n1,x\n");

        assertThatThrownBy(() -> Runs.read(Csv.read(file, NAMED)))
                .hasMessageContaining("in.csv has a column 'source_file' of its own");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplayKnowsTheNameOfARowHoweverMalformed(boolean dropped) throws IOException {
        file("a.jsonl", "{\"id\":1}\n{\"id\":\"two\"}\n");
        file("b.jsonl", "{\"id\":three}\n{\"id\":4}\n");
        List<Price> prices = new ArrayList<>();
        Supplier<Dataflow> flow = () -> DataflowBuilder.from(
                        dropped
                                ? DropFolder.at(folder).quietFor(Duration.ZERO).read(Price.class, NAMED)
                                : Formats.read(folder.resolve("*.jsonl"), Price.class, NAMED))
                .writer(prices::add)
                .build();
        List<Rejection> corrected = flow.get().run().rejections().stream()
                .map(it -> it.withItem(it.item().replace("two", "2").replace("three", "3")))
                .toList();

        flow.get().replaying(corrected.iterator()).run();

        assertThat(prices)
                .containsExactlyInAnyOrder(
                        new Price(1, "a.jsonl"),
                        new Price(2, "a.jsonl"),
                        new Price(3, "b.jsonl"),
                        new Price(4, "b.jsonl"));
    }
}
