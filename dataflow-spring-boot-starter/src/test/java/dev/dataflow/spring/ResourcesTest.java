package dev.dataflow.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.testing.RecordingJournal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.WritableResource;

class ResourcesTest {
    @TempDir
    Path folder;

    /** As a resource in a bucket is: it has streams, a length and a time, but no file. */
    private WritableResource remote(String name) {
        return new FileSystemResource(folder.resolve(name)) {
            @Override
            public boolean isFile() {
                return false;
            }
        };
    }

    @Test
    void readsAndWritesAnyResource() {
        Resource from = new ByteArrayResource("id;name\n1;Zoë\n".getBytes(StandardCharsets.UTF_8));
        for (WritableResource to : List.of(remote("a.jsonl"), new FileSystemResource(folder.resolve("b.jsonl")))) {
            DataflowBuilder.from(Csv.read(Resources.source(from)))
                    .writer(Formats.write(Resources.target(to), WriteOptions.defaults()))
                    .run();
            assertThat(folder.resolve(to.getFilename())).hasContent("{\"id\":\"1\",\"name\":\"Zoë\"}");
        }
    }

    @Test
    void aFailedRunLeavesTheTargetAlone() throws IOException {
        Path old = Files.writeString(folder.resolve("out.csv"), "old");
        Files.writeString(folder.resolve("in.csv"), "id\n" + "1\n".repeat(5_000) + "\"open");
        assertThatThrownBy(() -> DataflowBuilder.from(Csv.read(Resources.source(remote("in.csv"))))
                        .writer(Csv.write(Resources.target(remote("out.csv"))))
                        .run())
                .hasMessageContaining("in.csv, line 5002");
        assertThat(old).hasContent("old");
    }

    @Test
    void resumesUnlessTheResourceHasChanged() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "id\n1\n2\n3\n");
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
        assertThat(read(options.withLimit(1))).hasToString("[{id=1}]");
        assertThat(read(options.withLimit(2))).hasToString("[{id=2}]");
        Files.writeString(folder.resolve("in.csv"), "id\n0\n1\n2\n3\n");
        assertThatThrownBy(() -> read(options)).hasMessageContaining("has changed");
    }

    private List<Row> read(RunOptions options) {
        List<Row> rows = new ArrayList<>();
        DataflowBuilder.from(Csv.read(Resources.source(remote("in.csv"))))
                .writer(rows::add)
                .build()
                .run(options);
        return rows;
    }
}
