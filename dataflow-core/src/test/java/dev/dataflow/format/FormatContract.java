package dev.dataflow.format;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Title;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.testing.RecordingJournal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every format that is found by its ending. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class FormatContract {
    private static final int ROWS = 12_000;
    protected static final List<Product> PRODUCTS = List.of(
            new Product("007", new BigDecimal("19.90"), LocalDate.of(2024, 2, 29)),
            new Product("=a\n\"b\"", new BigDecimal("-0.5"), null),
            new Product("c", null, LocalDate.of(1850, 1, 1)));

    @TempDir
    protected Path folder;

    public record Product(String sku, BigDecimal price, LocalDate since) {}

    protected abstract List<String> endings();

    protected abstract List<String> names();

    @ParameterizedTest
    @MethodSource("endings")
    void recordsSurviveAndARunResumes(String ending) {
        Path file = folder.resolve("A.b." + ending);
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
    @MethodSource("names")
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

    @ParameterizedTest
    @MethodSource("endings")
    void aFileThatChangesFailsTheRunAndGivesNoNewRow(String ending) throws IOException {
        Path old = write(folder.resolve("old." + ending), "old", ROWS);
        byte[] other = Files.readAllBytes(write(folder.resolve("new." + ending), "new", ROWS));
        Path file = folder.resolve("in." + ending);
        IORunnable[] changes = {
            () -> Files.write(file, other),
            () -> Files.write(file, new byte[0]),
            () -> Files.write(file, other, APPEND),
            () -> Files.move(Files.write(folder.resolve("next"), other), file, REPLACE_EXISTING),
            () -> Files.delete(file),
            () -> {
                FileTime modified = Files.getLastModifiedTime(file);
                Files.setLastModifiedTime(Files.write(file, other), modified);
            }
        };
        for (IORunnable change : changes) {
            Files.copy(old, file, REPLACE_EXISTING);
            assertFails(Formats.read(file), JobContext.standalone(), 1, change);
        }
    }

    public static void assertFails(Reader<Row> reader, JobContext job, int atRow, IORunnable change) {
        Set<Object> seen = new HashSet<>();
        AtomicInteger rows = new AtomicInteger();
        assertThatThrownBy(() -> DataflowBuilder.from(reader)
                        .step(row -> {
                            seen.add(row.get("age"));
                            if (rows.incrementAndGet() == atRow) {
                                change.run();
                            }
                            return row;
                        })
                        .writer(row -> {})
                        .build()
                        .run(RunOptions.of(job)))
                .hasMessageContaining("changed while it was being read");
        assertThat(seen).containsExactly("old");
    }

    public static Path write(Path file, String age, int rows) {

        Runs.write(
                Formats.write(file),
                new Random(1)
                        .longs(rows)
                        .mapToObj(n -> Map.of("age", age, "text", "t" + n))
                        .toArray());
        return file;
    }

    public record Titled(
            @Title("Art.-Nr.") String sku,
            @Title({"Preis (netto)", "Nettopreis"}) BigDecimal price) {}

    @ParameterizedTest
    @MethodSource("endings")
    void titlesAreWrittenAndRead(String ending) {
        Path file = folder.resolve("titled." + ending);
        Titled item = new Titled("007", new BigDecimal("19.95"));

        Runs.write(Formats.write(file), item);
        assertThat(Runs.read(Formats.read(file, Row.class)).texts())
                .containsExactly("{Art.-Nr.=007, Preis (netto)=19.95}");

        Header typed = Header.of("NETTO\npreis", "\u00a0art.-nr. ");
        Runs.write(Formats.write(file), typed.row(new BigDecimal("19.95"), "007"));
        assertThat(Runs.read(Formats.read(file, Titled.class)).items()).containsExactly(item);
    }
}
