package dev.dataflow.format.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.UsageException;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.Resuming;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.pipeline.autoconfigure.DataflowPipelineAutoConfiguration;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** What a format that is written on the API alone gets without code of its own. */
class CustomFormatTest {
    @TempDir
    Path folder;

    record Stock(String sku, int qty) {}

    @BeforeEach
    void writeTwoFiles() throws IOException {
        Files.writeString(folder.resolve("a.pairs.txt"), "not matched");
        Files.writeString(folder.resolve("a.pairs"), "sku=a;qty=1\nsku=b;qty\nsku=c;qty=many\n");
        Runs.write(
                Formats.write(folder.resolve("b.pairs.gz")), new Stock("d", 4), new Stock("e", 5), new Stock("f", 6));
    }

    private FileSource both() {
        return FileSource.glob(folder + "/*.pairs{,.gz}");
    }

    private static ReadOptions named() {
        return ReadOptions.defaults().withFormat("pairs");
    }

    @Test
    void aGlobOfPlainAndPackedFilesGivesRecords() throws IOException {
        try (InputStream packed = new GZIPInputStream(Files.newInputStream(folder.resolve("b.pairs.gz")))) {
            assertThat(packed).hasContent("sku=d;qty=4\nsku=e;qty=5\nsku=f;qty=6\n");
        }

        Runs<Stock> run = Runs.read(Formats.read(both(), Stock.class, named()));

        assertThat(run.items()).extracting(Stock::qty).containsExactly(1, 4, 5, 6);
        assertThat(run.rejections())
                .hasSize(2)
                .first()
                .asString()
                .startsWith("2: ")
                .contains("a.pairs", "'qty' is no new pair");
    }

    @Test
    void aRunResumesInsideThePackedFile() {
        Resuming target = new Resuming();

        Result result = target.after(4, () -> Formats.read(both(), named()));

        assertThat(target.written).extracting(row -> row.text("sku")).containsExactly("a", "c", "d", "e", "f");
        assertThat(result.rejected()).isEqualTo(1);
    }

    @Test
    void correctedRejectionsAreReplayed() {
        Path file = folder.resolve("a.pairs");
        List<Rejection> stored =
                Runs.read(Formats.read(file, Stock.class)).result().rejections();
        List<Rejection> corrected = List.of(
                stored.get(0),
                stored.get(0).withItem(stored.get(0).item().replace(";qty", ";qty=2")),
                stored.get(1).withItem(stored.get(1).item().replace("many", "3")));
        List<Stock> items = new ArrayList<>();

        Result replay = DataflowBuilder.from(Formats.read(file, Stock.class))
                .writer(items::add)
                .build()
                .replaying(corrected.iterator())
                .run();

        assertThat(items).containsExactly(new Stock("b", 2), new Stock("c", 3));
        assertThat(replay.rejected()).isEqualTo(1);
    }

    @Test
    void itsOwnOptionsAreSetInJavaOrByName() {
        Path file = folder.resolve("c.pairs");
        Runs.write(new PairsFormat("|").write(FileTarget.of(file)), new Stock("a;b", 1));

        assertThat(file).hasContent("sku=a;b|qty=1");
        assertThat(Runs.read(Formats.read(
                                file, Stock.class, ReadOptions.defaults().withFormatOption("separator", "|")))
                        .items())
                .containsExactly(new Stock("a;b", 1));
        assertThatThrownBy(() -> Formats.write(file, WriteOptions.defaults().withFormatOption("seperator", "|")))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("no option 'seperator'");
        assertThatThrownBy(() -> Formats.write(file, WriteOptions.defaults().withAppend(true)))
                .hasMessageContaining("Cannot append");
    }

    @Test
    void aPipelineReadsAndWritesIt() throws IOException {
        pipeline("separator").run(context -> {
            DataflowType<?> type = context.getBean(DataflowType.class);
            DataflowTypes.of(List.of(type))
                    .get("stock")
                    .with("")
                    .build(JobContext.standalone())
                    .run();
        });

        assertThat(folder.resolve("out.txt")).hasContent("sku=d|qty=4\nsku=e|qty=5\nsku=f|qty=6\n");
    }

    @Test
    void aPipelineWithAnUnknownOptionStopsTheStart() throws IOException {
        pipeline("seperator")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("stock.yaml:3:", "no option 'seperator'"));
    }

    private ApplicationContextRunner pipeline(String option) throws IOException {
        Path yaml = Files.writeString(folder.resolve("stock.yaml"), """
                handlers:
                  in: {type: file, file: {path: "${DIR}/*.pairs.gz"}}
                  out: {type: file, file: {path: "${DIR}/out.txt", format: pairs, format_options: {%s: "|"}}}
                """.formatted(option));
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(DataflowPipelineAutoConfiguration.class))
                .withPropertyValues("dataflow.pipelines.locations=" + yaml, "DIR=" + folder);
    }
}
