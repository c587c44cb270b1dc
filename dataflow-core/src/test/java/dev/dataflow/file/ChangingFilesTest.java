package dev.dataflow.file;

import static dev.dataflow.format.FormatContract.assertFails;
import static dev.dataflow.format.FormatContract.write;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.format.Runs;
import dev.dataflow.testing.PartitionJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangingFilesTest {
    private static final int ROWS = 12_000;

    @TempDir
    Path folder;

    @Test
    void aChangeAfterTheLastByteWasReadIsSeen() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "age,price\nold,1.50\nold,2.");

        assertFails(Csv.read(file), JobContext.standalone(), 2, () -> Files.writeString(file, "50\n", APPEND));
    }

    @Test
    void aLaterFileOfAGlobMustBeAsItWasListed() throws IOException {
        write(folder.resolve("a.csv"), "old", 2);
        write(folder.resolve("b.csv"), "old", 2);

        assertFails(
                Csv.read(folder.resolve("*.csv")),
                JobContext.standalone(),
                1,
                () -> write(folder.resolve("b.csv"), "new", 2));
    }

    @Test
    void aPartitionSeesAChange() throws IOException {
        Path file = write(folder.resolve("in.csv"), "old", ROWS);
        byte[] other = Files.readAllBytes(write(folder.resolve("new.csv"), "new", ROWS));
        FileSource source = FileSource.of(file);
        JobContext job = new PartitionJob(
                Csv.partitions(source, ReadOptions.defaults(), 2).get(1));

        assertFails(Csv.read(source.partitionOf(job)), job, 1, () -> Files.write(file, other));
    }

    @Test
    void aSourceElsewhereIsAskedAgainAtItsEnd() throws IOException {
        Path file = write(folder.resolve("in.csv"), "old", ROWS);
        AtomicInteger version = new AtomicInteger();
        FileSource source = FileSource.of("in.csv", () -> Files.newInputStream(file), version::toString);

        assertThat(Runs.read(Csv.read(source)).items()).hasSize(ROWS);
        assertFails(Csv.read(source), JobContext.standalone(), 1, version::incrementAndGet);
    }
}
