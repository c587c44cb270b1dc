package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Runs;
import dev.dataflow.format.SmallJvm;
import dev.dataflow.xlsx.internal.NumberStyle;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SheetCellsTest {
    private static final ReadOptions HEADLESS = ReadOptions.defaults().withHeaders("v");
    private static final String ZERO = "<c><f>B1*C1</f><v>0</v></c>";
    private static final String SIX = "<c><f>B2*C2</f><v>6</v></c>";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00000\\-0000                    | 21340001  | 021340001
            000"-"00"-"0000                 | 1234567   | 001234567
            00\\.000\\.000\\/0000\\-00      | 191       | 00000000000191
            [<=99999]00000;00000\\-0000     | 2134      | 02134
            [<=99999]00000;00000\\-0000     | 21340001  | 021340001
            [$-409]00000;@                  | 501       | 00501
            0#\\ ##\\ ##\\ ##\\ ##          | 612345678 | 0612345678
            \\0#########                    | 791234567 | 0791234567
            """)
    void aFormatKeepsItsLeadingZeros(String format, String stored, String read) {
        assertThat(NumberStyle.of(164, format).value(stored, false, false)).isEqualTo(read);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0", "000.00", "#,##0", "0%", "0 \"kg\"", "###\\-####", "00E+00", "General"})
    void otherFormatsLeaveANumber(String format) {
        assertThat(NumberStyle.of(164, format).value("5", false, false)).isEqualTo(5L);
    }

    @Test
    void numbersAndTimesLoseTheNoiseOfTheirDoubles() throws IOException {
        Runs<Row> run = cells(
                "",
                "<c><f>1.1*3</f><v>3.3000000000000003</v></c>",
                "<c s=''><v>2.9999999999999996</v></c>",
                "<c s='' t=''><v>1234567890123456</v></c>",
                "<c><v>1234567890123456.0</v></c>",
                "<c t='d' s='3'><v>08:29:59.99999979</v></c>",
                "<c t='d' s='3'><v>08:30:00.0000002095475800</v></c>",
                "<c t='d' s='2'><v>2024-02-29T23:59:59.99999979</v></c>",
                "<c t='d' s='2'><v>2024-02-29T01:02:03.000004</v></c>",
                "<c t='d' s='3'><v>1899-12-30T08:15:00</v></c>",
                "<c t='d' s='4'><v>PT32H14M59.9999997904S</v></c>");

        assertThat(run.items())
                .extracting(row -> row.get(0))
                .containsExactly(
                        new BigDecimal("3.3"),
                        3L,
                        1234567890123456L,
                        1234567890123456L,
                        LocalTime.of(8, 30),
                        LocalTime.of(8, 30),
                        LocalDateTime.of(2024, 3, 1, 0, 0),
                        LocalDateTime.parse("2024-02-29T01:02:03.000004"),
                        LocalTime.of(8, 15),
                        Duration.parse("PT32H15M"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"fullCalcOnLoad='1'", "calcId='124519' fullCalcOnLoad='true'"})
    void aZeroThatWaitsForACalculationIsNoResult(String calculation) throws IOException {
        Runs<Row> run = cells(
                "/><calcPr " + calculation,
                ZERO,
                SIX,
                "<c><f t='array' ref='A3:A4'>B3:B4*2</f><v>0</v></c>",
                "<c><v>0</v></c>",
                "<c><v>0</v></c>");

        assertThat(run.texts()).containsExactly("{v=6}", "{v=0}");
        assertThat(run.rejections())
                .map(text -> text.replace(" has a formula with no result. Open and save the workbook.", ""))
                .containsExactly("1: The cell A1", "3: The cell A3", "4: The cell A4");
    }

    @Test
    void aZeroAmongTrueResultsIsOne() throws IOException {
        String calculated = "/><calcPr calcId='191029' fullCalcOnLoad='1'";
        Runs<Row> run = cells(calculated, ZERO, SIX);

        assertThat(run.texts()).containsExactly("{v=0}", "{v=6}");
        assertThat(run.result().notices()).singleElement().asString().contains("A1");
        assertThat(cells(calculated, ZERO, ZERO, text("x")).rejections()).hasSize(2);
        assertThat(cells("", ZERO).texts()).containsExactly("{v=0}");
        assertThat(cells("", ZERO).result().notices()).isEmpty();
    }

    @Test
    void aFormulaThatAddsUpItsColumnMakesATotal() throws IOException {
        Runs<Row> run = cells(
                "",
                "<c><v>1</v></c>",
                "<c><f>SUM(B1:B2)</f><v>2</v></c>",
                "<c><f>SUBTOTAL(9,A1:A2)</f><v>3</v></c>",
                "<c><f>SUM($A$1:A2)/2</f><v>1.5</v></c>");

        assertThat(run.items()).hasSize(3);
        assertThat(run.rejections()).singleElement().asString().contains("A3", "total");
    }

    @Test
    void nullsAreValuesButNotTitles() throws IOException {
        Path file = book("", text("NA"), text("NA"), text("\\N"), text("NAB"));
        ReadOptions options = ReadOptions.defaults().withHeaderLine(1).withNulls("NA", "\\N");

        assertThat(Runs.read(Xlsx.read(file, options)).texts()).containsExactly("{NA=null}", "{NA=null}", "{NA=NAB}");
    }

    record Visit(Instant v) {}

    @Test
    void aDateCellIsInTheZoneOfTheOption() throws IOException {
        Path file = book("", "<c s='2'><v>46218.4375</v></c>");

        assertThat(Runs.read(Xlsx.read(file, Visit.class, HEADLESS.withZone("Europe/Berlin")))
                        .items())
                .containsExactly(new Visit(Instant.parse("2026-07-15T08:30:00Z")));
    }

    @Test
    void durationsAndInstantsInAZoneAreWrittenAsTimeCells() {
        Instant repeated = Instant.parse("2026-10-25T01:30:00Z");
        Path file = write(
                WriteOptions.defaults().withZone("Europe/Berlin"),
                Duration.parse("PT8H15M"),
                Duration.parse("PT36H0.5S"),
                Duration.ofHours(-1),
                OffsetDateTime.parse("2026-07-15T08:30Z"),
                repeated.minusSeconds(3_600).atZone(ZoneId.of("Asia/Tokyo")),
                repeated);

        assertThat(Runs.read(Xlsx.read(file, HEADLESS)).items())
                .extracting(row -> row.get(0))
                .containsExactly(
                        Duration.parse("PT8H15M"),
                        Duration.parse("PT36H0.5S"),
                        "PT-1H",
                        LocalDateTime.parse("2026-07-15T10:30"),
                        LocalDateTime.parse("2026-10-25T02:30"),
                        "2026-10-25T02:30:00+01:00");
    }

    @Test
    void dateFormatChangesOnlyHowACellIsShown() throws IOException {
        List<Object> dates = List.of(LocalDate.of(2026, 7, 15), LocalDateTime.of(2026, 7, 15, 10, 30));
        Path file = write(WriteOptions.defaults().withDateFormat("dd/MM/yyyy"), dates.toArray());

        assertThat(Runs.read(Xlsx.read(file, HEADLESS)).items())
                .extracting(row -> row.get(0))
                .isEqualTo(dates);
        try (ReadableWorkbook book = new ReadableWorkbook(file.toFile(), new ReadingOptions(true, false))) {
            assertThat(book.getFirstSheet().read())
                    .map(row -> row.getCell(0).getDataFormatString())
                    .containsExactly("dd\\/mm\\/yyyy", "dd\\/mm\\/yyyy hh:mm:ss");
        }
        assertThatThrownBy(() -> Xlsx.write(file, WriteOptions.defaults().withDateFormat("G yyyy-MM-dd")))
                .hasMessageContaining("cannot show 'G'");
    }

    @Test
    void aHugeCellPassesOrNamesItsRowAndTheHeap() throws Exception {
        String huge = "x".repeat(15 << 20);
        Workbooks.write(
                folder.resolve("shared.xlsx"),
                "",
                Stream.of("<si><t>Ж" + huge + "</t></si>"),
                Stream.of("<row>" + text("v") + "</row><row><c t='s'><v>0</v></c></row>"));
        book("", text("v"), text("Ж" + huge));

        assertThat(readInHeap("256m", "shared.xlsx", "in.xlsx")).containsExactly("15728641", "15728641");
        assertThat(readInHeap("128m", "shared.xlsx", "in.xlsx"))
                .hasSize(2)
                .allMatch(line -> line.matches(".*row 2.*-Xmx.*"));
        assertThat(readInHeap("32m", "in.xlsx")).singleElement().asString().contains("row 2", "-Xmx");
    }

    private List<String> readInHeap(String heap, String... names) throws IOException {
        String[] files =
                Stream.of(names).map(name -> folder.resolve(name).toString()).toArray(String[]::new);
        return SmallJvm.start(heap, Map.of(), SheetCellsTest.class, files)
                .inputReader()
                .lines()
                .filter(line -> line.matches("\\d+|failed: .*"))
                .toList();
    }

    public static void main(String[] files) {
        for (String file : files) {
            try {
                DataflowBuilder.from(Xlsx.read(Path.of(file)))
                        .writer(row -> System.out.println(row.text("v").length()))
                        .run();
            } catch (RunFailedException e) {
                System.out.println("failed: " + e.getMessage());
            }
        }
    }

    private Path write(WriteOptions options, Object... values) {
        Path file = folder.resolve("out.xlsx");
        Runs.write(
                Xlsx.write(file, options.withWriteHeaders(false)),
                Stream.of(values).map(value -> Map.of("v", value)).toArray());
        return file;
    }

    private static String text(String text) {
        return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    private Path book(String properties, String... cells) throws IOException {
        Stream<String> rows = Stream.of(cells).map(cell -> "<row>" + cell + "</row>");
        return Workbooks.write(folder.resolve("in.xlsx"), properties, Stream.of(), rows);
    }

    private Runs<Row> cells(String properties, String... cells) throws IOException {
        return Runs.read(Xlsx.read(book(properties, cells), HEADLESS));
    }
}
