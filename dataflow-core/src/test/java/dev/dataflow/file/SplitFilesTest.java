package dev.dataflow.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.dataflow.Checkpoint;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Journal;
import dev.dataflow.Partition;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Title;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import dev.dataflow.format.SmallJvm;
import dev.dataflow.testing.PartitionJob;
import dev.dataflow.testing.RecordingJournal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitFilesTest {
    private static final Header SALE = Header.of("region", "id");

    @TempDir
    Path folder;

    record Sale(String region, BigDecimal amount) {}

    record Address(@JsonProperty("town") @Title("Ort") String city, List<LocalDate> since) {}

    private static Dataflow split(String target, WriteOptions options, String... regions) {
        return DataflowBuilder.from(IntStream.range(0, regions.length)
                        .mapToObj(i -> SALE.row(regions[i], i))
                        .toList())
                .writer(Formats.write(FileTarget.of(target), options))
                .build();
    }

    private Dataflow split(String... regions) {
        return split(folder + "/{column:region}.csv", WriteOptions.defaults(), regions);
    }

    /** Each file under the folder, hidden ones too, with its lines. */
    private Map<String, String> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .collect(Collectors.toMap(
                            file -> folder.relativize(file).toString(),
                            file -> Uncheck.get(() -> String.join(" ", Files.readAllLines(file)))));
        }
    }

    @Test
    void theManualsExample() throws IOException {
        List<Sale> sales = List.of(
                new Sale("north", new BigDecimal("1.50")),
                new Sale("south", BigDecimal.TEN),
                new Sale("north", BigDecimal.ONE));

        Result result = DataflowBuilder.from(sales)
                .writer(Csv.write(FileTarget.of(folder + "/sales-{column:region}.csv")))
                .run();

        assertThat(files())
                .isEqualTo(Map.of(
                        "sales-north.csv",
                        "region,amount north,1.50 north,1",
                        "sales-south.csv",
                        "region,amount south,10"));
        assertThat(result.outputs()).containsExactly(folder + "/sales-north.csv", folder + "/sales-south.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv.gz", "json", "jsonl"})
    void eachFileIsWhatItsRowsAloneWouldGive(String ending) throws IOException {
        List<Object> values = Arrays.asList(
                null,
                "",
                "=é",
                "東京 😀",
                "x".repeat(40_000),
                7,
                7L,
                (short) 7,
                1.5f,
                1e20,
                Double.NaN,
                new BigDecimal("1.50"),
                new BigDecimal("1E+3"),
                BigInteger.TEN.pow(30),
                true,
                'c',
                LocalDate.MAX,
                LocalDate.of(2030, 1, 2),
                LocalDateTime.of(2030, 1, 2, 3, 4, 5, 6),
                Instant.ofEpochSecond(9, 9),
                LocalTime.NOON,
                OffsetDateTime.parse("2030-01-02T03:04+05:30"),
                ZonedDateTime.parse("2030-10-27T02:30+01:00[Europe/Berlin]"),
                Duration.ofHours(36),
                new UUID(1, 2),
                DayOfWeek.MONDAY,
                new byte[] {0, -1},
                new int[] {1, 2},
                List.of("a|b", 1),
                Optional.of(3),
                Map.of("k", List.of(Row.of(Map.of("n", 1)))),
                new java.sql.Timestamp(0),
                new Address("Köln", List.of(LocalDate.EPOCH)),
                List.of(new Address("Ulm", List.of())));
        Random random = new Random(17);
        List<Row> rows = Stream.generate(
                        () -> SALE.row("r" + random.nextInt(3), values.get(random.nextInt(values.size()))))
                .limit(9_000)
                .toList();
        WriteOptions options = WriteOptions.defaults().withLocale("de-DE").withZone("Europe/Berlin");

        Result result = Runs.write(
                Formats.write(FileTarget.of(folder + "/{column:Region}." + ending), options), rows.toArray());

        assertThat(result.written()).isEqualTo(rows.size());
        for (String region : List.of("r0", "r1", "r2")) {
            Path alone = folder.resolve("alone." + ending);
            Runs.write(
                    Formats.write(alone, options),
                    rows.stream().filter(row -> region.equals(row.get(0))).toArray());
            assertThat(Files.mismatch(folder.resolve(region + "." + ending), alone))
                    .isEqualTo(-1);
        }
    }

    @Test
    void gapsAndEverNewColumnsSurvive() throws IOException {
        List<String> lines = IntStream.range(0, 100)
                .mapToObj(i -> "{\"k\":\"a\",\"c%d\":%d}".formatted(i, i))
                .toList();
        Path source = Files.write(folder.resolve("in.jsonl"), lines);

        DataflowBuilder.from(Formats.read(source))
                .writer(Formats.write(FileTarget.of(folder + "/gaps-{column:k}.jsonl")))
                .run();
        DataflowBuilder.from(Formats.read(source))
                .step(row -> row.given().toMap())
                .writer(Formats.write(FileTarget.of(folder + "/maps-{column:k}.jsonl")))
                .run();

        assertThat(folder.resolve("gaps-a.jsonl")).hasSameTextualContentAs(source);
        assertThat(folder.resolve("maps-a.jsonl")).hasSameTextualContentAs(source);
    }

    @Test
    void aValueStaysTextWithinOneName() throws IOException {
        Result result = split(
                        folder + "/out/{column:region}/{column:region}.csv",
                        WriteOptions.defaults(),
                        "..",
                        ".",
                        "../x",
                        "/x",
                        "a\\b",
                        "a\0b",
                        "a%2Fb",
                        "a/b",
                        "nul",
                        "x ",
                        "{date}",
                        "$1")
                .run();

        assertThat(files().keySet())
                .containsExactlyInAnyOrder(
                        "out/%2E%2E/%2E..csv",
                        "out/%2E/%2E.csv",
                        "out/%2E.%2Fx/%2E.%2Fx.csv",
                        "out/%2Fx/%2Fx.csv",
                        "out/a%5Cb/a%5Cb.csv",
                        "out/a%00b/a%00b.csv",
                        "out/a%252Fb/a%252Fb.csv",
                        "out/a%2Fb/a%2Fb.csv",
                        "out/%6Eul/%6Eul.csv",
                        "out/x%20/x .csv",
                        "out/{date}/{date}.csv",
                        "out/$1/$1.csv");
        assertThat(result.notices()).singleElement().asString().contains("percent-encoded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"region", "Gebiet"})
    void aComponentIsKnownByItsNameAndItsTitle(String column) throws IOException {
        record Titled(@Title("Gebiet") String region) {}

        Runs.write(Csv.write(FileTarget.of(folder + "/{column:" + column + "}.csv")), new Titled("a"));

        assertThat(files()).isEqualTo(Map.of("a.csv", "Gebiet a"));
    }

    @Test
    void aValueDoesNotChooseTheEnding() throws IOException {
        split(folder + "/v1.{column:region}", WriteOptions.defaults().withFormat("csv"), "a.tsv")
                .run();

        assertThat(files()).isEqualTo(Map.of("v1.a%2Etsv", "region,id a.tsv,0"));
    }

    @Test
    void valuesThatCanHaveNoFileOfTheirOwnAreRejectedInADryRunToo() throws IOException {
        String[] regions = {"de", "DE", null, "", "x".repeat(252), "de"};
        Result dry = split(regions).run(RunOptions.defaults().withDryRun());
        assertThat(files()).isEmpty();

        Result result = split(regions).run();

        assertThat(files()).isEqualTo(Map.of("de.csv", "region,id de,0 de,5"));
        assertThat(result.rejections())
                .map(Rejection::reason)
                .isEqualTo(dry.rejections().stream().map(Rejection::reason).toList())
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("'DE' would share the name 'de.csv' with 'de'"),
                                reason -> assertThat(reason).contains("'region' is empty"),
                        reason -> assertThat(reason).contains("'region' is empty"),
                                reason -> assertThat(reason).contains("255 bytes"));
    }

    @Test
    void twoColumnsDoNotRunTogether() throws IOException {
        Writer<Object> writer = Csv.write(FileTarget.of(folder + "/{column:region}-{column:id}/all.csv"));

        Result result = Runs.write(writer, SALE.row("a-b", "c"), SALE.row("a", "b-c"), SALE.row("A", "b-c"));

        assertThat(files()).isEqualTo(Map.of("a-b-c/all.csv", "region,id a-b,c"));
        assertThat(result.rejected()).isEqualTo(2);
    }

    @Test
    void aRowThatTheFormatRefusesMakesNoFile() throws IOException {
        Writer<Object> writer = Csv.write(
                FileTarget.of(folder + "/{column:region}.csv"),
                WriteOptions.defaults().withEncoding("US-ASCII").withHeaders("id"));

        assertThat(Runs.write(writer, SALE.row("a", "é"), SALE.row("b", "e")).rejected())
                .isEqualTo(1);
        assertThat(files()).isEqualTo(Map.of("b.csv", "id e"));
    }

    @Test
    void wrongTargetsAreRefused() {
        assertThatThrownBy(split(folder + "/{column:regoin}.csv", WriteOptions.defaults(), "a")::run)
                .hasMessageContaining("Did you mean 'region'?");
        assertThatThrownBy(() -> FileTarget.of("{column:}.csv")).hasMessageContaining("names no column");
        assertThatThrownBy(() -> FileTarget.of("{column:a}/../x.csv")).hasMessageContaining("'..'");
        assertThatThrownBy(() -> FileTarget.of("{column:a}.csv", new ByteArrayOutputStream()))
                .hasMessageContaining("stream");
        assertThat(split().run().notices()).singleElement().asString().contains("no file was written");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aValueIsNotFollowedThroughALink() throws IOException {
        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("out")).resolve("b"), elsewhere);

        assertThatThrownBy(split(folder + "/out/{column:region}/all.csv", WriteOptions.defaults(), "a", "b")::run)
                .hasMessageContaining("has a link");
        assertThat(files()).isEmpty();
    }

    @Test
    void aPartialRunReplacesNoneAndAppendsToAll() throws IOException {
        split("b").run();
        RunOptions partial = RunOptions.defaults().withLimit(9);

        assertThatThrownBy(() -> split("a", "b").run(partial)).hasMessageContaining("must not replace");
        assertThat(files()).isEqualTo(Map.of("b.csv", "region,id b,0"));

        split(folder + "/{column:region}.csv", WriteOptions.defaults().withAppend(true), "a", "b")
                .run(partial);
        assertThat(files()).isEqualTo(Map.of("a.csv", "region,id a,0", "b.csv", "region,id b,0 b,1"));
    }

    @Test
    void partitionsKeepToTheirOwnFiles() throws IOException {
        split("a").run(RunOptions.of(new PartitionJob(new Partition("one", "1"))));

        assertThatThrownBy(() -> split("b", "a").run(RunOptions.of(new PartitionJob(new Partition("two", "2")))))
                .hasMessageContaining("This partition must not replace");
        assertThat(files()).containsOnlyKeys("a.csv");
    }

    @Test
    void aFailureWhilePublishingPutsAllBack() throws IOException {
        String target = folder + "/{column:region}/all.csv";
        split(target, WriteOptions.defaults(), "a").run();
        // Appending stores a checkpoint after all checks, just before the first rename.
        RecordingJournal recorded = new RecordingJournal();
        Journal obstructing = new Journal() {
            @Override
            public Checkpoint start() {
                return recorded.start();
            }

            @Override
            public boolean shares(DataSource dataSource) {
                return false;
            }

            @Override
            public Transaction begin() throws SQLException {
                if (Uncheck.get(SplitFilesTest.this::files).keySet().stream()
                        .anyMatch(name -> name.endsWith("new/c/all.csv"))) {
                    Uncheck.run(() -> Files.writeString(folder.resolve("c"), "in the way"));
                }
                return recorded.begin();
            }
        };

        assertThatThrownBy(() -> split(target, WriteOptions.defaults().withAppend(true), "a", "b", "c")
                        .run(RunOptions.defaults().withJournal(obstructing)))
                .hasMessageContaining("Cannot write");

        assertThat(files()).isEqualTo(Map.of("a/all.csv", "region,id a,0", "c", "in the way"));
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a", "c");
    }

    @Test
    void filesElsewhereAreOpenedAtTheEnd() {
        Map<String, ByteArrayOutputStream> opened = new TreeMap<>();
        FileTarget target = FileTarget.of(
                "bucket:out/{column:region}.jsonl",
                name -> opened.computeIfAbsent(name, any -> new ByteArrayOutputStream()));

        Result result = Runs.write(Formats.write(target), SALE.row("../b", 1), SALE.row("a", 2));

        assertThat(result.outputs())
                .containsExactly("bucket:out/%2E.%2Fb.jsonl", "bucket:out/a.jsonl")
                .hasSameElementsAs(opened.keySet());
        assertThat(opened.get("bucket:out/a.jsonl")).hasToString("{\"region\":\"a\",\"id\":2}\n");
    }

    @Test
    void tooManyValuesAreRefused() {
        String[] regions =
                IntStream.rangeClosed(0, 50_000).mapToObj(String::valueOf).toArray(String[]::new);

        assertThatThrownBy(split(regions)::run).hasMessageContaining("more than 50000 values");
        assertThat(folder).isEmptyDirectory();
    }

    /** Writes so many rows of 200 bytes, in turn to 10,000 files. */
    public static void main(String[] arguments) {
        DataflowBuilder.from(IntStream.range(0, Integer.parseInt(arguments[1]))
                        .mapToObj(i -> SALE.row("r" + (10_000 + i % 10_000), i + "x".repeat(200))))
                .writer(Csv.write(FileTarget.of(arguments[0] + "/{column:region}.csv")))
                .run();
    }

    @Test
    void tenThousandUnsortedKeysTakeLittleMemory() throws Exception {
        Process writer = SmallJvm.start("40m", Map.of(), getClass(), folder + "/new", "400000");

        assertThat(writer.waitFor()).isZero();
        assertThat(folder.toFile().list()).containsExactly("new");
        assertThat(folder.resolve("new").toFile().list()).hasSize(10_000);
        assertThat(Files.readAllLines(folder.resolve("new/r10007.csv")).stream().skip(1))
                .containsExactlyElementsOf(IntStream.range(0, 40)
                        .mapToObj(i -> "r10007," + (i * 10_000 + 7) + "x".repeat(200))
                        .toList());
    }

    @Test
    void theNextRunUndoesAPublicationThatWasKilled() throws Exception {
        split("r10000").run();
        Process writer = SmallJvm.start("64m", Map.of(), getClass(), folder.toString(), "10000");
        while (writer.isAlive() && Files.notExists(folder.resolve("r10001.csv"))) {
            Thread.onSpinWait();
        }
        writer.destroyForcibly().waitFor();
        // On a busy machine the signal may come too late.
        boolean completed = files().keySet().stream().noneMatch(name -> name.endsWith("journal"));

        Runs.write(Csv.write(folder.resolve("other.csv")), SALE.row("x", 0));

        if (completed) {
            assertThat(files()).hasSize(10_001);
        } else {
            assertThat(files()).isEqualTo(Map.of("r10000.csv", "region,id r10000,0", "other.csv", "region,id x,0"));
        }
    }
}
