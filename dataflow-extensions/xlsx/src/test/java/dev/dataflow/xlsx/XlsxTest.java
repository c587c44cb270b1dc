package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Runs;
import dev.dataflow.format.SmallJvm;
import dev.dataflow.testing.SharedData;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XlsxTest {
    private static final int ROWS = Integer.getInteger("dataflow.test.sheetRows", 100_000);
    private static final ReadOptions HEADLESS = ReadOptions.defaults().withHeaders("v");

    @TempDir
    Path folder;

    @Test
    void readsAPublishedTableWithDates() {
        List<Row> rows = Runs.read(Xlsx.read(SharedData.path("real/nebraska-surplus-equipment.xlsx")))
                .items();
        assertThat(rows).hasSize(1036);
        assertThat(sum(rows, "total_cost")).isEqualByComparingTo("5553135.17");
        assertThat(rows.get(0).toMap())
                .containsEntry("item_name", "RIFLE,7.62 MILLIMETER")
                .containsEntry("fips", 31001L)
                .containsEntry("ship_date", LocalDate.of(2008, 7, 11).atStartOfDay());
    }

    @Test
    void readsAPublishedReportWithTitlesAndSeveralSheets() {
        Path file = SharedData.path("real/decc-local-authority-energy.xlsx");
        ReadOptions options = ReadOptions.defaults().withHeaderLine(4);
        Runs<Row> run = Runs.read(Xlsx.read(file, options));
        List<Row> rows = run.items();
        assertThat(run.rejections()).singleElement().asString().contains("looks like a total");
        assertThat(run.result().notices())
                .anyMatch(text -> text.contains("'Cavity Wall Insulation', and passed over 'Loft Insulation', 'Fuel"))
                .anyMatch(text -> text.contains("passed over lines 1 to 3"))
                .anyMatch(text -> text.contains("may be a note or a heading, on lines 388 to 389"));
        assertThat(rows).hasSize(382);
        assertThat(rows.get(0).size()).isEqualTo(12);
        assertThat(rows.get(76).get("LA Name")).isEqualTo("King's Lynn and West Norfolk");
        assertThat(sum(rows, "Homes in Location")).isEqualByComparingTo("26264883");
        assertThat(Runs.read(Xlsx.read(
                                file,
                                options.withSheet("cavity wall insulation").withFooterLines(3)))
                        .items())
                .isEqualTo(rows.subList(0, 380));
        assertThatThrownBy(() -> Runs.read(Xlsx.read(file, options.withSheet("Nope"))))
                .hasMessageContainingAll("no sheet 'Nope'", "Cavity Wall Insulation");
    }

    @Test
    void cellsMeanWhatTheSheetShows() throws IOException {
        Runs<Row> run = cells(
                "",
                "<c><v>19.899999999999999</v></c>",
                "<c><v>1.5E+3</v></c>",
                "<c s='1'><v>45351</v></c>",
                "<c s='1'><v>59</v></c>",
                "<c s='1'><v>45351.5</v></c>",
                "<c s='2'><v>45351.333333333336</v></c>",
                "<c s='3'><v>0.75</v></c>",
                "<c s='4'><v>1.5</v></c>",
                "<c s='5'><v>501</v></c>",
                "<c s='6'><v>2.5</v></c>",
                "<c t='b'><v>1</v></c>",
                "<c t='d'><v>2024-02-29</v></c>",
                "<c t='str'><f>A1&amp;A2</f><v>sum</v></c>",
                "<c t='e'><v>#N/A</v></c>",
                "<c t='inlineStr'><is><r><t>東</t></r><r><t>京_x000D_</t></r><rPh><t>トウ</t></rPh></is></c>",
                "<c><f>A1+1</f></c>",
                "<c s='1'><v>60</v></c>");
        assertThat(run.items())
                .extracting(row -> row.get(0))
                .containsExactly(
                        new BigDecimal("19.9"),
                        1500L,
                        LocalDate.of(2024, 2, 29),
                        LocalDate.of(1900, 2, 28),
                        LocalDateTime.of(2024, 2, 29, 12, 0),
                        LocalDateTime.of(2024, 2, 29, 8, 0),
                        LocalTime.of(18, 0),
                        Duration.ofHours(36),
                        "00501",
                        new BigDecimal("2.5"),
                        true,
                        LocalDate.of(2024, 2, 29),
                        "sum",
                        "#N/A",
                        "東京\r");
        assertThat(run.rejections())
                .containsExactly(
                        "16: The cell A16 has a formula with no result. Open and save the workbook.",
                        "17: The cell A17 is formatted as a date, but its number 60 is none.");
        assertThat(cells("date1904='1'", "<c s='1'><v>0</v></c>").texts()).containsExactly("{v=1904-01-01}");
    }

    @Test
    void rarerFormatsAndTheEndsOfTheRanges() throws IOException {
        Runs<Row> run = cells(
                "",
                "<c s='7'><v>45351</v></c>",
                "<c s='8'><v>45351</v></c>",
                "<c s='9'><v>0.75</v></c>",
                "<c s='1'><v>2958465</v></c>",
                "<c><v>1e99999999</v></c>");
        assertThat(run.texts()).containsExactly("{v=45351}", "{v=2024-02-29}", "{v=18:00}", "{v=9999-12-31}");
        assertThat(run.rejections()).singleElement().asString().contains("A5");
        assertThat(cells("date1904='true'", "<c s='1'><v>2957003</v></c>", "<c s='1'><v>2957004</v></c>")
                        .texts())
                .containsExactly("{v=9999-12-31}");
    }

    @Test
    void aCoverSheetIsNotTakenForTheTable() throws IOException {
        Path file = folder.resolve("in.xlsx");
        try (var out = Files.newOutputStream(file);
                Workbook book = new Workbook(out, "test", null)) {
            book.newWorksheet("About").value(0, 0, "Exported yesterday");
            Worksheet data = book.newWorksheet("Data");
            data.value(0, 0, "id");
            data.value(0, 1, "name");
            data.value(1, 0, 1);
        }
        assertRefused(file, "'Data' has a table");
        assertThat(Runs.read(Xlsx.read(file, ReadOptions.defaults().withSheet("Data")))
                        .texts())
                .containsExactly("{id=1, name=null}");
    }

    @Test
    void untouchedRowsAreBlankRows() throws IOException {
        Path file = book("<row r='1'><c r='A1'><v>1</v></c></row><row r='3'><c r='A3'><v>3</v></c></row>");
        assertThat(Runs.read(Xlsx.read(file, HEADLESS)).texts()).containsExactly("{v=1}", "{v=3}");
        assertThat(Runs.read(Xlsx.read(file, HEADLESS.withKeepBlankRows(true))).texts())
                .containsExactly("{v=1}", "{v=null}", "{v=3}");
    }

    @Test
    void anotherProgramSeesNumbersDatesAndNoFormulas() throws IOException {
        List<Object> typed = List.of(new BigDecimal("19.90"), LocalDateTime.parse("2024-02-29T01:02:03"), -5L);
        List<Object> inexact = List.of(
                "=1+1",
                " spaced ",
                1234567890123456789L,
                new BigDecimal("0.1234567890123456"),
                Double.NaN,
                LocalDate.of(1899, 12, 31),
                LocalDateTime.parse("2024-02-29T01:02:03.000004"),
                OffsetDateTime.parse("2024-02-29T01:02:03+05:30"));
        Path file = folder.resolve("out.xlsx");
        Runs.write(
                Xlsx.write(file, WriteOptions.defaults().withSheet("Prices").withWriteHeaders(false)),
                Stream.concat(typed.stream(), inexact.stream())
                        .map(value -> Map.of("v", value))
                        .toArray());
        try (ReadableWorkbook book = new ReadableWorkbook(file.toFile())) {
            List<Cell> cells = book.findSheet("Prices").orElseThrow().read().stream()
                    .map(row -> row.getCell(0))
                    .toList();
            assertThat(List.of(
                            cells.get(0).asNumber(),
                            cells.get(1).asDate(),
                            cells.get(2).asNumber().longValue()))
                    .isEqualTo(typed);
            assertThat(cells.subList(3, cells.size()))
                    .allMatch(cell -> cell.getType() == CellType.STRING && cell.getFormula() == null)
                    .extracting(Cell::asString)
                    .isEqualTo(inexact.stream().map(Values::text).toList());
        }
    }

    @Test
    void anyTextAndAnyMillisecondSurvive() {
        Random random = new Random(4);
        List<String> pieces =
                List.of("a", " ", "\r", "\n", "\t", "\0", "_x000D_", "_x0041", "_", "<&'", "😀", "\ud83d", "=");
        Header header = Header.of("id", "text", "when");
        Object[] rows = new Object[7_000];
        for (int i = 0; i < rows.length; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(5), 0, pieces.size()).forEach(at -> text.append(pieces.get(at)));
            LocalDateTime moment =
                    LocalDateTime.of(1900, 3, 1, 0, 0).plus(Duration.ofMillis(random.nextLong(255_000_000_000_000L)));
            List<Object> kinds = Arrays.asList(moment, moment.toLocalDate(), moment.toLocalTime(), null, 5L, "x");
            rows[i] = header.row((long) i, text.toString(), kinds.get(random.nextInt(kinds.size())));
        }
        Path file = folder.resolve("out.xlsx");
        Runs.write(Xlsx.write(file), rows);
        assertThat(Runs.read(Xlsx.read(file)).items()).isEqualTo(List.of(rows));
    }

    @Test
    void aTextThatNoCellHoldsRejectsItsRow() {
        Path file = folder.resolve("out.xlsx");
        Result result = Runs.write(Xlsx.write(file), Map.of("v", "x".repeat(32_768)), Map.of("v", "fits"));
        assertThat(result.rejections().get(0).reason()).contains("'v'", "32767");
        assertThat(Runs.read(Xlsx.read(file)).texts()).containsExactly("{v=fits}");
    }

    @Test
    void oneRowTooManyFailsAndLeavesTheOldFile() throws IOException {
        Path file = Files.writeString(folder.resolve("out.xlsx"), "old");
        Row empty = Header.of("v").row(new Object[1]);
        assertThatThrownBy(
                        () -> DataflowBuilder.from(Stream.generate(() -> empty).limit(1_048_576))
                                .writer(Xlsx.write(file))
                                .run())
                .hasMessageContaining("A sheet holds 1048576 rows");
        assertThat(file).hasContent("old");
    }

    @Test
    void whatIsNoSoundWorkbookIsRefusedWithItsCause() throws IOException {
        assertRefused(Files.writeString(folder.resolve("text.xlsx"), "a,b\n1,2\n"), "is no XLSX workbook");
        assertRefused(book("<row><c><v>1</c></row>"), "cannot be read as a workbook");
        assertRefused(book("<row><c t='s'><v>9</v></c></row>"), "text 9, which is missing");
        assertRefused(book("<row><c r='ZZZZ1'><v>1</v></c></row>"), "outside the 16384 columns");
        assertRefused(
                book("<row><c t='str'><v>" + "x".repeat(17 << 20) + "</v></c></row>"),
                "row 1: a row or a text is longer than the limit of 16 MiB");
        assertRefused(
                Workbooks.write(
                        folder.resolve("packed.xlsx"),
                        "",
                        Stream.generate(() -> " ".repeat(1 << 20)).limit(66),
                        Stream.of()),
                "200 times its packed size");
    }

    @Test
    void distinctStringsNeedNoMemoryEitherWay() throws Exception {
        Workbooks.write(
                folder.resolve("in.xlsx"),
                "",
                IntStream.range(0, ROWS).mapToObj(i -> "<si><t>" + text(i) + "</t></si>"),
                IntStream.range(0, ROWS).mapToObj(i -> "<row><c t='s'><v>" + (ROWS - 1 - i) + "</v></c></row>"));
        Process process = SmallJvm.start("40m", Map.of(), XlsxTest.class, folder.toString(), Integer.toString(ROWS));
        assertThat(process.inputReader().readLine()).isEqualTo("equal " + ROWS);
        assertThat(process.waitFor()).isZero();
    }

    public static void main(String[] arguments) {
        Path out = Path.of(arguments[0], "out.xlsx");
        DataflowBuilder.from(Xlsx.read(Path.of(arguments[0], "in.xlsx"), HEADLESS))
                .writer(Xlsx.write(out))
                .run();
        int[] next = {Integer.parseInt(arguments[1])};
        Result result = DataflowBuilder.from(Xlsx.read(out))
                .filter(row -> row.get("v").equals(text(--next[0])))
                .writer(row -> {})
                .run();
        System.out.println("equal " + result.written());
    }

    private static String text(int number) {
        return "Ж" + number + " is one of many texts".repeat(10);
    }

    private static void assertRefused(Path file, String cause) {
        assertThatThrownBy(() -> Runs.read(Xlsx.read(file))).hasMessageContainingAll(file.toString(), cause);
    }

    private Path book(String rows) throws IOException {
        return Workbooks.write(folder.resolve("in.xlsx"), "", Stream.of(), Stream.of(rows));
    }

    private Runs<Row> cells(String properties, String... cells) throws IOException {
        Stream<String> rows = Stream.of(cells).map(cell -> "<row>" + cell + "</row>");
        return Runs.read(
                Xlsx.read(Workbooks.write(folder.resolve("in.xlsx"), properties, Stream.of(), rows), HEADLESS));
    }

    private static BigDecimal sum(List<Row> rows, String column) {
        return rows.stream()
                .map(row -> row.text(column))
                .filter(Objects::nonNull)
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
