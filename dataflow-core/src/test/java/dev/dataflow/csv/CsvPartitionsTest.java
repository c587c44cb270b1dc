package dev.dataflow.csv;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.Step;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.testing.PartitionJob;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvPartitionsTest {
    private static final ReadOptions PLAIN = ReadOptions.defaults();
    private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};

    @TempDir
    Path folder;

    record Visit(LocalDate day) {}

    @Test
    void theRangesOfAnyFileGiveTheRowsAndLinesOfTheWhole() throws IOException {
        Random random = new Random(7);
        int split = 0;
        int rounds = Integer.getInteger("partitions.files", 150);
        for (int round = 0; round < rounds; round++) {
            String delimiter = List.of(",", ";", "\t", "||", "~|~").get(random.nextInt(5));
            String end = LINE_ENDS[random.nextInt(3)];
            boolean latin = random.nextInt(4) == 0;
            ReadOptions options = PLAIN.withTrim(random.nextBoolean())
                    .withFooterLines(random.nextInt(3))
                    .withKeepBlankRows(random.nextBoolean())
                    .withDelimiter(delimiter)
                    .withQuote("\"")
                    .withEncoding(latin ? "windows-1252" : "UTF-8");
            StringBuilder text = new StringBuilder(!latin && random.nextBoolean() ? "\ufeff" : "");
            switch (random.nextInt(3)) {
                case 0 -> {
                    text.append("\"An unclosed title" + end + end);
                    options = options.withHeaderLine(3);
                }
                case 1 -> text.append("\"Sales of the whole" + end + "year\"" + end + end);
                default -> {}
            }
            text.append("\"id\"" + delimiter + "name" + delimiter + "note" + end);
            for (int row = 0, rows = 8 + random.nextInt(40); row < rows; row++) {
                boolean odd = row > 5 && random.nextInt(5) == 0;
                text.append(odd && random.nextBoolean() ? (latin ? "ÿþ" : "\ufeff") : "")
                        .append(row);
                for (int field = odd ? random.nextInt(4) : 2; field > 0; field--) {
                    text.append(delimiter).append(field(random, delimiter, options.trim()));
                }
                text.append(row == rows - 1 && random.nextBoolean() ? "" : end.repeat(odd ? 2 : 1));
            }
            Path file = Files.writeString(folder.resolve("random.csv"), text, options.charset());
            List<Partition> partitions = Csv.partitions(FileSource.of(file), options, 2 + random.nextInt(30));
            split += partitions.size() > 1 ? 1 : 0;

            List<String> pieced = new ArrayList<>();
            for (Partition partition : partitions) {
                pieced.addAll(linesAndRows(file, options, new PartitionJob(partition)));
            }

            assertThat(pieced).as("%s", text).isEqualTo(linesAndRows(file, options, JobContext.standalone()));
        }
        assertThat(split).isEqualTo(rounds);
    }

    @Test
    void theRangesOfEscapedTextGiveTheRowsAndLinesOfTheWhole() throws IOException {
        Random random = new Random(11);
        for (int round = 0; round < 100; round++) {
            String delimiter = List.of("\t", ",", "||").get(random.nextInt(3));
            boolean quoted = random.nextBoolean();
            ReadOptions options = PLAIN.withDelimiter(delimiter)
                    .withQuote(quoted ? "\"" : "none")
                    .withEscape("\\")
                    .withHeaders("a", "b");
            String[] pieces = {
                "x", "é", "\\\\", "\\\n", "\\\r\n", "\rx", "\\\"", "\\N", "x\\" + delimiter.charAt(0) + "x"
            };
            StringBuilder text = new StringBuilder();
            for (int field = 0; field < 60; field++) {
                String quote = random.nextInt(3) == 0 ? "\"" : "";
                text.append(quote);
                random.ints(1 + random.nextInt(4), 0, pieces.length).forEach(at -> text.append(pieces[at]));
                text.append(quoted ? quote : "").append(field % 2 == 0 ? delimiter : LINE_ENDS[round % 2]);
            }
            Path file = Files.writeString(folder.resolve("dump.txt"), text + (round % 3 == 0 ? "\032" : ""));
            List<Partition> partitions = Csv.partitions(FileSource.of(file), options, 2 + random.nextInt(8));

            List<String> pieced = new ArrayList<>();
            partitions.forEach(partition -> pieced.addAll(linesAndRows(file, options, new PartitionJob(partition))));

            assertThat(partitions).hasSizeGreaterThan(1);
            assertThat(pieced)
                    .as("%s", text)
                    .hasSize(30)
                    .noneMatch(row -> row.contains("expected"))
                    .isEqualTo(linesAndRows(file, options, JobContext.standalone()));
        }
    }

    private static String field(Random random, String delimiter, boolean trim) {
        String inside = LINE_ENDS[random.nextInt(3)];
        return switch (random.nextInt(8)) {
            case 0 -> "5\" nail";
            case 1 -> "\"one" + inside + "7" + delimiter + "two" + delimiter + "three" + inside + "\"";
            case 2 -> "\"say \"\"" + inside + "\"\"\"";
            case 3 -> trim ? "  \"padded" + inside + "\" " : " \"open";
            case 4 -> "\"\"";
            case 5 -> "";
            default -> "Zoë";
        };
    }

    /** A misshapen row is listed too, by its line. */
    private static List<String> linesAndRows(Path file, ReadOptions options, JobContext job) {
        Reader<Row> reader = Csv.read(FileSource.of(file).partitionOf(job), options);
        List<String> seen = new ArrayList<>();
        DataflowBuilder.from(new Reader<String>() {
                    @Override
                    public void open(RunContext context) throws Exception {
                        reader.open(context);
                    }

                    @Override
                    public String read() throws Exception {
                        try {
                            Row row = reader.read();
                            return row == null ? null : reader.origin().line() + " " + row.toMap();
                        } catch (RejectedItemException e) {
                            return reader.origin().line() + " " + e.getMessage();
                        }
                    }

                    @Override
                    public void close() throws IOException {
                        reader.close();
                    }
                })
                .writer(seen::add)
                .build()
                .run(RunOptions.of(job));
        return seen;
    }

    private static List<LocalDate> days(FileSource source, List<Partition> partitions) {
        List<LocalDate> days = new ArrayList<>();
        for (Partition partition : partitions) {
            JobContext job = new PartitionJob(partition);
            DataflowBuilder.from(Csv.read(source.partitionOf(job), Visit.class))
                    .writer(visit -> days.add(visit.day()))
                    .build()
                    .run(RunOptions.of(job));
        }
        return days;
    }

    @Test
    void everyRangeSpellsDatesAsTheStartOfTheFileDoes() throws IOException {
        FileSource source = FileSource.of(
                Files.writeString(folder.resolve("days.csv"), "day\n25/03/2030\n" + "04/03/2030\n".repeat(20)));
        List<Partition> partitions = Csv.partitions(source, PLAIN, 4);

        assertThat(partitions).hasSize(4);
        assertThat(days(source, partitions)).hasSize(21).allMatch(day -> day.getMonthValue() == 3);
    }

    @Test
    void filesAreSharedOutAndFollowTheFirstOneWhereTheyShowNoSpelling() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "day\n25/03/2030\n");
        Files.writeString(folder.resolve("b.csv"), "day\n04/03/2030\n");
        Files.writeString(folder.resolve("c.csv"), "day\n05/03/2030\n");
        FileSource source = FileSource.glob(folder + "/*.csv");
        List<Partition> partitions = Csv.partitions(source, PLAIN, 2);

        assertThat(partitions).hasSize(2);
        assertThat(days(source, partitions))
                .containsExactly(LocalDate.of(2030, 3, 25), LocalDate.of(2030, 3, 4), LocalDate.of(2030, 3, 5));
    }

    @Test
    void aFileThatChangedAfterTheSplitIsNotRead() throws IOException {
        Path file = Files.writeString(folder.resolve("days.csv"), "day\n" + "2030-03-04\n".repeat(20));
        List<Partition> partitions = Csv.partitions(FileSource.of(file), PLAIN, 2);
        Files.writeString(file, "day\n" + "2030-03-05\n".repeat(20));

        assertThatThrownBy(() -> days(FileSource.of(file), partitions))
                .hasMessageContaining("has changed since the job was split");
    }

    @Test
    void nothingIsCutAfterAFaultInTheQuotes() throws IOException {
        Path file = Files.writeString(
                folder.resolve("bad.csv"),
                "a,b\n" + "1,x\n".repeat(2_000) + "2,\"open\n" + "3,\"x\ny\"\n".repeat(2_000));
        List<Partition> partitions = Csv.partitions(FileSource.of(file), PLAIN, 8);

        assertThat(partitions).hasSize(3);
        assertThatThrownBy(() -> linesAndRows(file, PLAIN, new PartitionJob(partitions.get(2))))
                .hasMessageContaining("line 2002");
    }

    @Test
    void whatCannotBeCutIsOnePartitionAndAStreamIsRefused() throws IOException {
        String text = "day\n" + "2030-03-04\n".repeat(20);
        Path wide = Files.writeString(folder.resolve("wide.csv"), text, UTF_16);
        Path packed = folder.resolve("packed.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(text.getBytes(UTF_8));
        }

        for (Path file : List.of(wide, packed)) {
            List<Partition> partitions = Csv.partitions(FileSource.of(file), PLAIN, 4);
            assertThat(partitions).hasSize(1);
            assertThat(days(FileSource.of(file), partitions)).hasSize(20);
        }
        FileSource stream = FileSource.of("in.csv", new ByteArrayInputStream(text.getBytes(UTF_8)));
        assertThatThrownBy(() -> Csv.partitions(stream, PLAIN, 4)).hasMessageContaining("cannot be split");
    }

    @Test
    void aPartitionDoesNotReplaceAFileThatAnotherMadeMeanwhile() {
        Path out = folder.resolve("out.csv");

        assertThatThrownBy(() -> export(out, job("one", "1", 1), n -> {
                    export(out, job("two", "2", 1), 2);
                    return Map.of("n", 1);
                }))
                .hasMessageContaining("must not replace");
        assertThat(out).hasContent("n\n2\n");
    }

    @Test
    void aPartitionReplacesOnlyItsOwnFile() throws IOException {
        Path out = folder.resolve("prices-GOLD.csv");
        export(out, job("GOLD", "1", 1), 1);
        export(out, job("GOLD", "1", 1), 2);
        export(out, job("GOLD", "2", 2), 3);

        for (JobContext other : List.of(job("SILVER", "2", 2), job("GOLD", "3", 2), job("SILVER", "2", 3))) {
            assertThatThrownBy(() -> export(out, other, 4)).hasMessageContaining("must not replace");
        }
        assertThat(out).hasContent("n\n3\n");

        export(out, JobContext.standalone(), 5);
        assertThatThrownBy(() -> export(out, job("GOLD", "2", 4), 6)).hasMessageContaining("must not replace");
        assertThat(folder.toFile().list()).containsExactly("prices-GOLD.csv");
    }

    private static JobContext job(String label, String value, int day) {
        return new PartitionJob(
                new Partition(label, value), ZonedDateTime.of(2030, 1, day, 0, 0, 0, 0, ZoneOffset.UTC));
    }

    private static void export(Path out, JobContext job, int n) {
        export(out, job, one -> Map.of("n", n));
    }

    private static void export(Path out, JobContext job, Step<Integer, Map<String, Integer>> step) {
        DataflowBuilder.from(List.of(1))
                .step(step)
                .writer(Csv.write(out))
                .build()
                .run(RunOptions.of(job));
    }

    @Test
    void rangesThatWereCutByOtherRulesAreRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "a,b\n" + "1,2\n".repeat(20));
        JobContext job =
                new PartitionJob(Csv.partitions(FileSource.of(file), PLAIN, 2).get(1));

        assertThatThrownBy(() -> linesAndRows(file, PLAIN.withQuote("'"), job)).hasMessageContaining("other options");
    }
}
