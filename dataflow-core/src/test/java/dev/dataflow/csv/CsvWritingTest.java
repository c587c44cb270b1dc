package dev.dataflow.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.file.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvWritingTest {
    private static final WriteOptions DEFAULTS = WriteOptions.defaults();
    private static final WriteOptions APPEND = DEFAULTS.withAppend(true);
    private static final Header AB = Header.of("a", "b");
    private static final List<String> PIECES = List.of(
            "",
            " ",
            "\t",
            "\r",
            "\n",
            "\r\n",
            "\"",
            "'",
            "=",
            "+",
            "-",
            "@",
            ",",
            ";",
            "|",
            "5",
            "1.5",
            "x",
            "é",
            "😀",
            "\u00a0",
            "\ufeff",
            "\\",
            "#",
            "sep=",
            "\0",
            "\u2003",
            "2024-01-31");

    private Path file;

    @BeforeEach
    void chooseFile(@TempDir Path folder) {
        file = folder.resolve("out.csv");
    }

    private Result write(WriteOptions options, Object... items) {
        return DataflowBuilder.from(List.of(items))
                .writer(Csv.write(file, options))
                .build()
                .run();
    }

    record Sale(BigDecimal sum, LocalDateTime at, List<String> tags, String none, String empty) {}

    @Test
    void writesRfc4180() {
        write(
                DEFAULTS,
                new Sale(new BigDecimal("1E+3"), LocalDateTime.of(2024, 1, 2, 3, 4), List.of("x,", "\"y"), null, ""));

        assertThat(file)
                .hasBinaryContent("sum,at,tags,none,empty\r\n1000,2024-01-02T03:04:00,\"x,|\"\"y\",,\"\"\r\n"
                        .getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void writesEveryCharacterBeyondAsciiAsUtf8() throws IOException {
        List<String> texts = IntStream.concat(
                        IntStream.range(0x80, Character.MIN_SURROGATE), IntStream.of(0xe000, 0xffff, 0x1f600))
                .mapToObj(c -> "x" + Character.toString(c) + "y")
                .toList();

        write(
                DEFAULTS.withWriteHeaders(false),
                texts.stream().map(text -> AB.row(text, 1)).toArray());

        assertThat(Files.readAllLines(file))
                .isEqualTo(texts.stream().map(text -> text + ",1").toList());
    }

    @Test
    void quotesForADelimiterOrAQuoteBeyondAscii() throws IOException {
        write(DEFAULTS.withDelimiter("§"), AB.row("1§2", "é"));
        assertThat(Files.readString(file)).isEqualTo("a§b\r\n\"1§2\"§é\r\n");

        write(DEFAULTS.withQuote("þ"), AB.row("1þ2", "é"));
        assertThat(Files.readString(file)).isEqualTo("a,b\r\nþ1þþ2þ,é\r\n");
    }

    @Test
    void followsItsOptions() throws IOException {
        write(
                DEFAULTS.withDelimiter(";")
                        .withQuote("'")
                        .withEscape("\\")
                        .withListSeparator("+")
                        .withBom(true)
                        .withHeaders("b", "a"),
                AB.row("it's \\", List.of(1, 2)));

        assertThat(Files.readString(file)).isEqualTo("\ufeffb;a\r\n1+2;'it\\'s \\\\'\r\n");
    }

    @Test
    void guardsFormulasAndLeavesNumbersAlone() throws IOException {
        write(DEFAULTS, Header.of("=h", "b", "c", "d", "e").row("=1+1", -5, "-5", "-5+A1", "'tis"));
        assertThat(Files.readString(file)).isEqualTo("'=h,b,c,d,e\r\n'=1+1,-5,-5,'-5+A1,'tis\r\n");

        write(DEFAULTS.withEscapeFormulas(false).withWriteHeaders(false), AB.row("=1+1", "@x"));
        assertThat(Files.readString(file)).isEqualTo("=1+1,@x\r\n");
    }

    @Test
    void rejectsARowWithOtherColumnsOrACharacterThatTheEncodingLacks() {
        Result result = write(
                DEFAULTS.withEncoding("ISO-8859-1"),
                AB.row(1, "é"),
                Map.of("a", 2),
                AB.row(3, 4).with("c", 5),
                AB.row(6, "€"),
                Header.of("b", "a").row(8, 7));

        assertThat(file).content(StandardCharsets.ISO_8859_1).isEqualTo("a,b\r\n1,é\r\n7,8\r\n");
        assertThat(result.rejections().get(0).reason()).contains("lacks the columns [b]");
        assertThat(result.rejections().get(1).reason()).contains("extra columns [c]");
        assertThat(result.rejections().get(2).reason()).contains("'b'", "ISO-8859-1");
    }

    @Test
    void anEmptyRunWritesTheHeadersThatAreKnown() {
        write(DEFAULTS.withHeaders("a", "b"));
        assertThat(file).hasContent("a,b");

        DataflowBuilder.from(Csv.read(Read.source("x;y\n")))
                .writer(Csv.write(file))
                .build()
                .run();
        assertThat(file).hasContent("x,y");
    }

    @Test
    void appendingWritesTheHeaderAndTheMarkOnce() throws IOException {
        write(APPEND.withEncoding("UTF-16"), AB.row(1, 2));
        write(APPEND, AB.row(3, 4));

        assertThat(Files.readString(file, StandardCharsets.UTF_16BE)).isEqualTo("\ufeffa,b\r\n1,2\r\n3,4\r\n");
    }

    @Test
    void appendingFollowsTheFile() throws IOException {
        Files.writeString(file, "b;a\n2;1");
        write(APPEND, AB.row(3, 4));

        assertThat(Files.readString(file)).isEqualTo("b;a\n2;1\n4;3\n");
    }

    @Test
    void appendingRefusesAnotherHeader() throws IOException {
        Files.writeString(file, "a,c\n1,2\n");

        assertThatThrownBy(() -> write(APPEND, AB.row(3, 4))).hasMessageContainingAll("Cannot append", "[c]", "[b]");
        assertThat(file).hasContent("a,c\n1,2\n");
    }

    @Test
    void anyTextSurvivesWritingAndReading() {
        for (int seed = 0; seed < Integer.getInteger("csv.roundTrips", 200); seed++) {
            Random random = new Random(seed);
            Header header = Header.of(IntStream.rangeClosed(0, random.nextInt(4))
                    .mapToObj(i -> "c" + i)
                    .toList());
            List<Row> rows = new ArrayList<>();
            for (int i = random.nextInt(6); i >= 0; i--) {
                Object[] values = header.names().stream()
                        .map(name -> random.nextInt(6) == 0 ? null : text(random))
                        .toArray();
                // A row of nothing but nulls is a blank row.
                values[random.nextInt(values.length)] = text(random);
                rows.add(header.row(values));
            }
            write(DEFAULTS, rows.toArray());

            assertThat(Read.all(Csv.read(file)).items()).as("seed %d", seed).isEqualTo(rows);
        }
    }

    private static String text(Random random) {
        return String.join(
                "",
                random.ints(random.nextInt(4), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .toList());
    }
}
