package dev.dataflow.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.JobContext;
import dev.dataflow.Result;
import dev.dataflow.RunOptions;
import dev.dataflow.UsageException;
import dev.dataflow.csv.Csv;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileTargetTest {
    @TempDir
    Path folder;

    private static Dataflow one(int id, FileTarget target, boolean append) {
        return DataflowBuilder.from(List.of(Map.of("id", id)))
                .writer(Csv.write(target, WriteOptions.defaults().withAppend(append)))
                .build();
    }

    private static Dataflow many(FileTarget target, boolean append, Runnable midway) {
        return DataflowBuilder.from(Stream.iterate(0, id -> id + 1).limit(30_000))
                .step(id -> {
                    if (id == 25_000) {
                        midway.run();
                    }
                    return Map.of("id", id);
                })
                .writer(Csv.write(target, WriteOptions.defaults().withAppend(append)))
                .build();
    }

    private static void fail() {
        throw new DataflowException("The source is gone.");
    }

    @Test
    void fillsInPlaceholdersAndMakesFolders() {
        JobContext job = JobContext.standalone(ZonedDateTime.parse("2030-03-31T00:30:00+09:00[Asia/Tokyo]"));
        FileTarget target = FileTarget.of(folder + "/{slot:yyyy/MM}/{date}-{date_time}-{timestamp}-{unique_token}.csv");

        Result result = one(1, target, false).run(RunOptions.of(job));

        Path file = Path.of(result.outputs().get(0));
        assertThat(file).hasParent(folder.resolve("2030/03")).hasContent("id\n1");
        assertThat(file.getFileName().toString()).matches("20300331-20300331_003000-1901115000-[0-9a-f]{16}\\.csv");
        assertThatThrownBy(() -> FileTarget.of("{day}.csv"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("{day}");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedRunLeavesTheFileAsItWas(boolean append) throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "id\n7\n");

        assertThatThrownBy(many(FileTarget.of(file), append, FileTargetTest::fail)::run)
                .hasMessageContaining("is gone");

        assertThat(file).hasContent("id\n7\n");
        assertThat(folder.toFile().list()).containsExactly("out.csv");
    }

    /** Writes until it is killed. */
    public static void main(String[] arguments) {
        many(FileTarget.of(arguments[0]), false, () -> {
                    System.out.print('!');
                    System.out.flush();
                    try {
                        System.in.readAllBytes();
                    } catch (IOException e) {
                        fail();
                    }
                })
                .run();
    }

    @Test
    void aKilledRunLeavesTheFileWholeAndTheNextOneClearsUp() throws Exception {
        Path file = Files.writeString(folder.resolve("out.csv"), "id\n7\n");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process writer = new ProcessBuilder(
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        file.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(writer.getInputStream().read()).isEqualTo('!');
            one(1, FileTarget.of(folder.resolve("other.csv")), false).run();
            assertThat(folder.toFile().list())
                    .as("a living run keeps its draft")
                    .hasSize(3);
        } finally {
            writer.destroyForcibly().waitFor();
        }
        assertThat(file).hasContent("id\n7\n");

        one(1, FileTarget.of(file), false).run();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out.csv", "other.csv");
    }

    @Test
    void aPartialRunReplacesNothing() {
        FileTarget target = FileTarget.of(folder.resolve("out.csv"));
        one(1, target, false).run(RunOptions.defaults().withLimit(1));
        one(2, target, true).run(RunOptions.defaults().withLimit(1));

        assertThatThrownBy(() -> one(3, target, false).run(RunOptions.defaults().withLimit(1)))
                .hasMessageContaining("must not replace");
        assertThat(folder.resolve("out.csv")).hasContent("id\n1\n2");
    }

    @Test
    void jobsThatAppendAtOnceLoseNothing() throws IOException {
        Path file = folder.resolve("out.csv.gz");

        IntStream.range(0, 8)
                .parallel()
                .forEach(id -> one(id, FileTarget.of(file), true).run());

        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            assertThat(new String(in.readAllBytes(), UTF_8).lines())
                    .startsWith("id")
                    .containsExactlyInAnyOrder("id", "0", "1", "2", "3", "4", "5", "6", "7");
        }
        assertThat(folder.toFile().list()).containsExactly("out.csv.gz");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void replacingKeepsPermissionsAndLinks() throws IOException {
        Path file = Files.createFile(folder.resolve("out.csv"));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link.csv"), file);

        one(1, FileTarget.of(link), false).run();

        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("id\n1");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aFileElsewhereIsOpenedOnlyByARunThatSucceeds() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FileTarget target = FileTarget.of("out.csv", name -> out);

        assertThatThrownBy(many(target, false, FileTargetTest::fail)::run).hasMessageContaining("is gone");
        one(1, target, false).run();
        one(2, FileTarget.of("out.csv", out), false).run();

        assertThat(out.toString(UTF_8)).isEqualTo("id\r\n1\r\nid\r\n2\r\n");
    }
}
