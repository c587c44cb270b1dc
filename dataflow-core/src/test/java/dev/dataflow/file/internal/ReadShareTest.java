package dev.dataflow.file.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadShareTest {
    private static final int ROWS = 100_000;

    @TempDir
    Path folder;

    @Test
    void theShareFollowsTheRowsThroughSeveralFilesPackedOrNot() throws Exception {
        write("a.csv");
        write("b.csv");
        write("c.csv.gz");

        assertThat(shareAfter(ROWS / 2, FileSource.of(folder.resolve("a.csv")))).isCloseTo(0.5, within(0.1));
        assertThat(shareAfter(ROWS / 2, FileSource.of(folder.resolve("c.csv.gz"))))
                .isCloseTo(0.5, within(0.1));
        assertThat(shareAfter(ROWS * 3 / 2, FileSource.glob(folder + "/*.csv"))).isCloseTo(0.75, within(0.1));
    }

    @Test
    void aStreamAndAFileThatIsTakenWholeCannotTell() throws Exception {
        Path small = Files.writeString(folder.resolve("small.csv"), "id\n1\n2\n");
        Path large = write("a.csv");

        assertThat(shareAfter(1, FileSource.of(small))).isNaN();
        assertThat(shareAfter(1, FileSource.of("a.csv", () -> Files.newInputStream(large))))
                .isNaN();
    }

    private static double shareAfter(int rows, FileSource source) {
        Reader<Row> reader = Csv.read(source);
        AtomicInteger seen = new AtomicInteger();
        AtomicReference<Double> share = new AtomicReference<>();
        DataflowBuilder.from(reader)
                .filter(row -> {
                    if (seen.incrementAndGet() == rows) {
                        share.set(reader.traits().progress().getAsDouble());
                    }
                    return false;
                })
                .writer(row -> {})
                .run();
        return share.get();
    }

    private Path write(String name) throws IOException {
        Random random = new Random(1);
        Path file = folder.resolve(name);
        String lines = random.longs(ROWS)
                .mapToObj(n -> n + "," + random.nextLong())
                .collect(Collectors.joining("\n", "a,b\n", "\n"));
        try (OutputStream out = Gzip.packing(name, Files.newOutputStream(file))) {
            out.write(lines.getBytes(StandardCharsets.UTF_8));
        }
        return file;
    }
}
